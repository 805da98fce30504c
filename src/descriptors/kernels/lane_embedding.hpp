#pragma once

#include "descriptors/kernels/hierarchy.hpp"
#include "linalg/kernels/lane_log.hpp"

namespace riemetric::RIEMETRIC_SET {

enum class Level { patch, region };

/// Turns one Gaussian per lane into a vector. Both levels of the hierarchy are this step.
class LaneEmbedding {
 public:
  LaneEmbedding(const HierarchySettings& settings, Level level, int dimension);

  /// From Σ w (1, f)(1, f)ᵀ as a lower triangle, writes scale·vector[k] to target[k·stride].
  /// Returns the lanes that succeeded.
  Mask operator()(const Vec* moments, Vec scale, Vec* target, std::ptrdiff_t stride) const;

 private:
  template <int kDimension>
  void fill_matrix(const Vec* moments) const;
  Mask flatten() const;

  const HierarchySettings& settings_;
  bool is_patch_;
  int dimension_;
  int order_;  ///< Of the matrix that is flattened.
  LaneLog log_;
  Buffer matrix_;  ///< The leading block, then μ and 1 as the last row.
  Buffer flat_;
  Buffer spare_;
};

}  // namespace riemetric::RIEMETRIC_SET
