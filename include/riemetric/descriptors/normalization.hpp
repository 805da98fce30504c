#pragma once

#include <array>

#include "riemetric/core/features.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

enum class Normalization {
  none,
  l2,         ///< z / ‖z‖
  extrinsic,  ///< E-L2: (z − z̄) / ‖z − z̄‖ for the training mean z̄.
  /// I-L2: each strip's log A becomes log(M^−½ A M^−½), for the affine-invariant mean M of that
  /// strip in training; then z / ‖z‖.
  intrinsic
};

constexpr auto names_of(Normalization) {
  return std::array{"none", "l2", "extrinsic", "intrinsic"};
}

/// Normalises one block of a descriptor, such as a colour space. A zero vector stays zero.
struct Normalizer {
  Normalization kind = Normalization::none;
  /// Power normalisation: z ← sign(z)·√|z| just before the division by the norm.
  bool power = false;
  double scale = 1;  ///< Applied last.
  Index length = 0;
  Index strips = 1;       ///< Interleaved half-vectors, where the kind is intrinsic.
  Vector mean;            ///< z̄
  MatrixBatch whiteners;  ///< M^−½ for each strip.
  /// The strips come as Cholesky factors. Each whitener is then the inverse factor of M, which
  /// differs from M^−½ by a rotation that changes no distance.
  bool factored = false;

  static constexpr auto fields() {
    using Self = Normalizer;
    return std::tuple{
        field("kind", &Self::kind),           field("power", &Self::power),
        field("scale", &Self::scale),         field("length", &Self::length),
        field("strips", &Self::strips),       field("mean", &Self::mean),
        field("whiteners", &Self::whiteners), added_field("factored", &Self::factored)};
  }
};

/// Learns the statistics of `normalizer` from training rows, and normalises them in place.
void fit_normalize(Normalizer& normalizer, const FeatureSpan& block);

/// Normalises each row in place.
void normalize(const Normalizer& normalizer, const FeatureSpan& block);

}  // namespace riemetric
