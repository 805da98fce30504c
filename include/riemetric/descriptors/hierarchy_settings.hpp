#pragma once

namespace riemetric {

enum class ColorSpace { rgb, lab, hsv, nrng };

/// The defaults are GOG as of 2020, for standing people.
struct HierarchySettings {
  int height = 128;  ///< Images are resized to height × width.
  int width = 48;
  int patch_size = 5;  ///< Odd. Patches are centred on every second row and column.
  int strips = 7;      ///< Each overlaps half of the next.
  /// Weighs patches by a Gaussian of their column, to play down the background.
  bool weight_patches = true;
  /// Matrix scale normalisation: scales each matrix to determinant 1 before its logarithm.
  bool scale_normalization = true;
  double patch_ridge = 1e-4;  ///< Added to the diagonal of each patch's covariance.
  double region_ridge = 1e-2;
  /// Multiplies each ridge by the trace of its covariance, taken as at least 0.01 for patches.
  bool relative_ridges = false;
};

}  // namespace riemetric
