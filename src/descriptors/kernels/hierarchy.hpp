#pragma once

#include <cstddef>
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
  /// Σ w (1, v)(1, v)ᵀ over the patch vectors v in each band, for each colour space. A band is half
  /// a strip, so its moments serve two strips. Each has room for most_order² entries.
  double* bands;
  std::ptrdiff_t most_order;
  double* descriptor;
};

/// Height, the gradients and the colour channels.
int pixel_feature_count(const HierarchySettings& settings, ColorSpace space);

/// The length of the vector that one level makes of a Gaussian in `dimension` dimensions.
int embedded_length(const HierarchySettings& settings, int dimension);

/// Fills `bands`, computing in Real. Returns false if some matrix was too close to singular for
/// its logarithm.
template <InstructionSet, class Real>
bool patch_level_kernel(const HierarchyJob& job);

/// Fills `descriptor` from them, and returns the same.
template <InstructionSet>
bool strip_level_kernel(const HierarchyJob& job);

}  // namespace riemetric
