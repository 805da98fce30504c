#pragma once

#include "core/simd.hpp"
#include "descriptors/kernels/hierarchy.hpp"

namespace riemetric::RIEMETRIC_SET {

/// The pixel features of the rows under one row of patches.
///
/// A plane holds one feature of one row: the even columns, then the odd ones, so that patches two
/// pixels apart fall in neighbouring lanes. Plane 0 is 1 inside the image, the next are the
/// height and gradients, and each colour space adds three. Everything is 0 outside the image.
class PixelRows {
 public:
  explicit PixelRows(const HierarchyJob& job);

  /// Computes image row y, which replaces row y − patch_size.
  void compute(int y);

  /// The planes of the slot-th of the patch_size rows held, in no particular order.
  [[nodiscard]] Vec* slot(int slot) const { return rows_ + slot * planes_ * plane_size(); }
  /// The planes before the colours.
  [[nodiscard]] int shared_planes() const { return shared_planes_; }
  /// Vectors that hold the even columns, or the odd ones.
  [[nodiscard]] int half_size() const { return half_size_; }
  [[nodiscard]] std::ptrdiff_t plane_size() const { return 2 * half_size_; }

 private:
  [[nodiscard]] int* luma_row(int y) const;
  void gather(int y, Vec* planes) const;
  void convert_colors(Vec* planes) const;

  const HierarchyJob& job_;
  int half_size_;
  int shared_planes_;
  std::ptrdiff_t planes_;
  Buffer rows_;
  Buffer colors_;  ///< Planes of RGB in 0..255, then of linear RGB.
  Buffer inside_;  ///< Plane 0 of a row in the image.
  bool needs_linear_ = false;
  Scratch luma_;  ///< The whole image, with a border of zeros.
};

}  // namespace riemetric::RIEMETRIC_SET
