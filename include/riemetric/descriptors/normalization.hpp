#pragma once

#include <array>

#include "riemetric/core/features.hpp"
#include "riemetric/core/groups.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

enum class Normalization {
  none,
  l2,        ///< z / ‖z‖
  extrinsic  ///< E-L2: (z − z̄) / ‖z − z̄‖ for the training mean z̄
};

constexpr auto names_of(Normalization) { return std::array{"none", "l2", "extrinsic"}; }

/// Normalises each block of a descriptor, such as a colour space, by itself. A block of length
/// zero stays zero, and the joined vector is not normalised again.
struct Normalizer {
  Normalization kind = Normalization::none;
  Indices blocks;  ///< The length of each block.
  Vector mean;     ///< Empty unless extrinsic.

  RIEMETRIC_FIELDS(kind, blocks, mean)
};

/// Only the extrinsic kind reads the training descriptors.
Normalizer fit_normalizer(const FeatureView& descriptors, Indices blocks, Normalization kind);

/// Normalises each row in place.
void normalize(const Normalizer& normalizer, const FeatureSpan& descriptors);

}  // namespace riemetric
