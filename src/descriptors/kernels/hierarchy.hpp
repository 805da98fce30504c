#pragma once

#include <cstdint>

#include "riemetric/core/instruction_set.hpp"
#include "riemetric/descriptors/hierarchy_settings.hpp"

namespace riemetric {

/// One image in, one descriptor out.
struct HierarchyJob {
  const HierarchySettings& settings;
  const ColorSpace* spaces;
  int space_count;
  const std::uint8_t* rgb;  ///< (settings.height, settings.width, 3)
  double* descriptor;
};

/// Height, four gradients and the colour channels.
int pixel_feature_count(ColorSpace space);

/// The length of the vector that one level makes of a Gaussian in `dimension` dimensions.
int embedded_length(const HierarchySettings& settings, int dimension);

/// Returns false if some matrix was too close to singular for its logarithm.
template <InstructionSet>
bool hierarchy_kernel(const HierarchyJob& job);

}  // namespace riemetric
