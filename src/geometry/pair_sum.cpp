// Σ_{i<j} (Tᵢ − Tⱼ)² = n Σ Tᵢ² − (Σ Tᵢ)² = n Σ (Tᵢ − mean)².
#include "riemetric/geometry/embedded_metric.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// Σ Uᵀ diag(weight_of(item, w)) U over the items.
template <class Weight>
Matrix sum_of_factors(const ManifoldBatch& points, const Indices& items, const Weight& weight_of) {
  OuterSum sum(points.space.order);
  for (const Index item : items) {
    for (Index k = points.offsets[item]; k < points.offsets[item + 1]; ++k) {
      sum.add(points.vectors.middleRows(k, 1), weight_of(item, points.weights[k]));
    }
  }
  return sum.finish();
}

/// With the mean shift removed, T² = c²I + Uᵀ diag(w² + 2cw) U and Σ T has no shift.
Matrix low_rank_pair_sum(const ManifoldBatch& points, const Indices& items) {
  const Index order = points.space.order;
  const double n = items.size();
  const double mean_shift = points.shifts(items).mean();
  const auto squared = [&](Index item, double w) {
    return n * w * (w + 2 * (points.shifts[item] - mean_shift));
  };
  Index rank = 0;
  for (const Index item : items) rank += points.rank(item);

  Matrix result;
  if (3 * rank < 2 * order) {
    // For the stacked U, (Σ T)² = Uᵀ (W U Uᵀ W) U, so the whole sum is one product.
    const ManifoldBatch few = take(points, items);
    Matrix core = -(few.weights.asDiagonal() * gram(few.vectors) * few.weights.asDiagonal());
    for (Index i = 0; i < few.count(); ++i) {
      for (Index k = few.offsets[i]; k < few.offsets[i + 1]; ++k) {
        core(k, k) += squared(items[i], few.weights[k]);
      }
    }
    result = symmetric_product(few.vectors.transpose(), product(core, few.vectors));
  } else {
    result = sum_of_factors(points, items, squared);
    add_gram(sum_of_factors(points, items, [](Index, double w) { return w; }), result, -1.0);
    mirror_lower(result);
  }
  result.diagonal().array() += n * (points.shifts(items).array() - mean_shift).square().sum();
  return result;
}

}  // namespace

Matrix embedded_mean(const ManifoldBatch& points, const Indices& items) {
  Matrix sum = Matrix::Zero(points.space.order, points.space.order);
  if (points.is_low_rank()) {
    sum = sum_of_factors(points, items, [](Index, double w) { return w; });
    sum.diagonal().array() += points.shifts(items).sum();
  } else {
    for (const Index item : items) sum += points.dense[item];
  }
  return sum / items.size();
}

Matrix pair_sum(const ManifoldBatch& points, const Indices& items) {
  const Index order = points.space.order;
  if (items.size() < 2) return Matrix::Zero(order, order);
  if (points.is_low_rank()) return low_rank_pair_sum(points, items);
  const Matrix mean = embedded_mean(points, items);
  OuterSum sum(order);
  for (const Index item : items) sum.add(points.dense[item] - mean, items.size());
  return sum.finish();
}

}  // namespace riemetric
