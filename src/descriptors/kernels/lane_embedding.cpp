#include "descriptors/kernels/lane_embedding.hpp"

#include "linalg/kernels/half_vector.hpp"

namespace riemetric::RIEMETRIC_SET {

LaneEmbedding::LaneEmbedding(const HierarchySettings& settings, Level level, int dimension)
    : settings_(settings),
      level_(level),
      dimension_(dimension),
      log_(dimension + 1, level == Level::patch ? kCoarseLogTables : kFullLogTables),
      matrix_(triangle(dimension + 1)),
      flat_(triangle(dimension + 1)) {}

/// kDimension is the dimension where it is known when compiling, or else 0.
template <int kDimension>
Mask LaneEmbedding::embed(const Vec* __restrict moments, Vec scale, Vec* target,
                          std::ptrdiff_t stride) const {
  const int d = kDimension > 0 ? kDimension : dimension_;
  const bool is_patch = level_ == Level::patch;
  // Patches divide the covariance by n − 1, and strips by the sum of their weights.
  const Vec total = moments[0];
  const Vec to_mean = 1.0 / total;
  const Vec to_covariance = is_patch ? 1.0 / (total - 1) : to_mean;

  // A = [[Σ + δI + μμᵀ, μ], [μᵀ, 1]]
  Vec* __restrict a = matrix_;
  Vec* mean = a + triangle(d);
  for (int i = 0; i < d; ++i) mean[i] = moments[triangle(i + 1)] * to_mean;
  mean[d] = splat(1);
  const Vec outer_weight = 1 - total * to_covariance;
  Vec trace{};
  for (int i = 0; i < d; ++i) {
    const Vec* second = moments + triangle(i + 1) + 1;
    const Vec weighted_mean = outer_weight * mean[i];
    for (int j = 0; j <= i; ++j) {
      a[triangle(i) + j] = second[j] * to_covariance + weighted_mean * mean[j];
    }
    trace += a[triangle(i) + i] - mean[i] * mean[i];
  }
  Vec ridge = splat(is_patch ? settings_.patch_ridge : settings_.region_ridge);
  if (settings_.relative_ridges) ridge *= max(trace, splat(is_patch ? 0.01 : 0));
  for (int i = 0; i < d; ++i) a[triangle(i) + i] += ridge;

  const Mask done = log_(a, flat_);
  if (settings_.scale_normalization) remove_trace(flat_, d + 1);
  half_vectorize(flat_, d + 1, scale, scale * kOffDiagonalWeight, target, stride);
  return done;
}

Mask LaneEmbedding::operator()(const Vec* moments, Vec scale, Vec* target,
                               std::ptrdiff_t stride) const {
  if (dimension_ == 8) return embed<8>(moments, scale, target, stride);
  if (dimension_ == 7) return embed<7>(moments, scale, target, stride);
  return embed<0>(moments, scale, target, stride);
}

}  // namespace riemetric::RIEMETRIC_SET
