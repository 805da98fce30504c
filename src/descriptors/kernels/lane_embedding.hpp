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
  Mask embed(const Vec* moments, Vec scale, Vec* target, std::ptrdiff_t stride) const;

  const HierarchySettings& settings_;
  Level level_;
  int dimension_;
  LaneLog log_;
  Buffer matrix_;
  Buffer flat_;
};

}  // namespace riemetric::RIEMETRIC_SET
