#include "descriptors/kernels/lane_embedding.hpp"

#include "descriptors/kernels/triangular_embedding.hpp"
#include "linalg/kernels/half_vector.hpp"
#include "linalg/kernels/lane_eigen.hpp"
#include "linalg/kernels/lane_triangular.hpp"

namespace riemetric::RIEMETRIC_SET {

using enum Embedding;

namespace {

const LogTables& tables_for(const HierarchySettings& settings, Level level) {
  if (settings.float32) return kIsFloat64 ? kRoughLogTables : kFloat32LogTables;
  return level == Level::patch ? kCoarseLogTables : kFullLogTables;
}

}  // namespace

LaneEmbedding::LaneEmbedding(const HierarchySettings& settings, Level level, int dimension)
    : settings_(settings),
      is_patch_(level == Level::patch),
      dimension_(dimension),
      order_(settings.embedding == zero_mean || settings.embedding == mean_cov ? dimension
                                                                               : dimension + 1),
      log_(order_, tables_for(settings, level)),
      matrix_(triangle(dimension + 1)),
      flat_(triangle(dimension + 1)),
      spare_(padded_row(dimension + 1)) {}

/// The leading block is Σ + μμᵀ, the second moment, or Σ, as the embedding needs, plus the ridge.
/// kDimension is the dimension where it is known when compiling, or else 0.
template <int kDimension>
void LaneEmbedding::fill_matrix(const Vec* __restrict moments) const {
  const int d = kDimension > 0 ? kDimension : dimension_;
  const Embedding embedding = settings_.embedding;
  // Patches divide by n − 1, and strips by the sum of their weights.
  const Vec total = moments[0];
  const Vec to_mean = 1.0 / total;
  const Vec to_second = is_patch_ ? 1.0 / (total - 1) : to_mean;
  const Real kept_outer = embedding == gauss || embedding == ie_left ? 1 : 0;
  const Vec outer_weight = embedding == zero_mean ? Vec{} : kept_outer - total * to_second;

  Vec* __restrict a = matrix_;
  Vec* mean = a + triangle(d);
  for (int i = 0; i < d; ++i) mean[i] = moments[triangle(i + 1)] * to_mean;
  mean[d] = splat(1);
  Vec trace{};
  for (int i = 0; i < d; ++i) {
    const Vec* second = moments + triangle(i + 1) + 1;
    const Vec weighted_mean = outer_weight * mean[i];
    for (int j = 0; j <= i; ++j)
      a[triangle(i) + j] = second[j] * to_second + weighted_mean * mean[j];
    trace += a[triangle(i) + i] - kept_outer * mean[i] * mean[i];
  }
  if (settings_.flattening != Flattening::log) return;
  Vec ridge = splat(is_patch_ ? settings_.patch_ridge : settings_.region_ridge);
  if (settings_.relative_ridges) ridge *= max(trace, splat(is_patch_ ? 0.01 : 0));
  for (int i = 0; i < d; ++i) a[triangle(i) + i] += ridge;
}

Mask LaneEmbedding::flatten() const {
  if (settings_.flattening == Flattening::log) {
    const Mask done = log_(matrix_, flat_);
    const bool scalable = settings_.embedding == gauss || settings_.embedding == zero_mean;
    if (settings_.scale_normalization && scalable) remove_trace(flat_, order_);
    return done;
  }
  const double exponent = is_patch_ ? settings_.patch_exponent : settings_.region_exponent;
  Mask done{};
  if constexpr (kIsFloat64)
    done = LaneEigen(order_).apply({SpectralMap::Kind::clamped_power, exponent}, matrix_, flat_);
  if (settings_.flattening == Flattening::poem) {
    for (int i = 0; i < order_; ++i) flat_[triangle(i) + i] -= 1;
    for (int k = 0; k < triangle(order_); ++k) flat_[k] *= splat(1 / exponent);
  }
  return done;
}

Mask LaneEmbedding::operator()(const Vec* moments, Vec scale, Vec* target,
                               std::ptrdiff_t stride) const {
  const int d = dimension_;
  const Embedding embedding = settings_.embedding;
  d == 8 ? fill_matrix<8>(moments) : (d == 7 ? fill_matrix<7>(moments) : fill_matrix<0>(moments));
  const Vec* mean = matrix_ + triangle(d);
  if (settings_.factored && !is_patch_) {
    cholesky(matrix_, order_, spare_);
    for_each_upper(order_, [&](std::ptrdiff_t k, std::ptrdiff_t i, std::ptrdiff_t j) {
      target[k * stride] = scale * spare_[padded_row(j) + i];
    });
    // The root of a negative pivot is NaN, and reaches the last one.
    return spare_[padded_row(order_ - 1) + order_ - 1] > 0;
  }
  if (embedding == de_diag) return diagonal_log(matrix_, d, scale, target, stride);
  if (embedding == de_full || embedding == ie_right) {
    const Mask done = to_triangular_factor(matrix_, d);
    if (embedding == de_full) {
      triangular_log(matrix_, order_, flat_, spare_);
      half_vectorize(flat_, order_, scale, scale, target, stride);
      return done;
    }
    times_own_transpose(matrix_, order_);
  }
  if (embedding == mean_cov) {
    for (int i = 0; i < d; ++i, target += stride) *target = scale * mean[i];
  }
  if (embedding == ie_left) scale *= 0.5;
  const Mask done = flatten();
  const Vec off_diagonal = scale * splat(kOffDiagonalWeight);
  // Most patches have these orders, which are worth unrolling.
  if (order_ == 8) {
    half_vectorize(flat_, 8, scale, off_diagonal, target, stride);
  } else {
    order_ == 9 ? half_vectorize(flat_, 9, scale, off_diagonal, target, stride)
                : half_vectorize(flat_, order_, scale, off_diagonal, target, stride);
  }
  return done;
}

}  // namespace riemetric::RIEMETRIC_SET
