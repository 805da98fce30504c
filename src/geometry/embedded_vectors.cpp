#include "riemetric/core/parallel.hpp"
#include "riemetric/geometry/embedded_metric.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {

// With A = L Lᵀ, tr(A Δ²) = ‖Lᵀ Δ‖², but that matrix has twice the entries of a symmetric one. In
// the eigenbasis of A it is Σ ½ (aᵢ + aⱼ) Δᵢⱼ². Rotating back makes the result independent of the
// signs of the eigenvectors, which differ between machines.
Matrix embedded_vectors(const ManifoldBatch& points, const Matrix& metric) {
  const Index order = points.space.order;
  Matrix vectors = allocate(points.count(), order * (order + 1) / 2);
  if (metric.size() > 0 && !has_order(metric, order))
    fail("the metric does not fit points of order ", order, "; fit it on the same descriptor");
  const Eigensystem system = symmetric_eigen(metric);
  const Matrix weights = Matrix::NullaryExpr(metric.rows(), metric.rows(), [&](Index i, Index j) {
    return std::sqrt(std::max(0.5 * (system.values[i] + system.values[j]), 0.0));
  });
  parallel_for(points.count(), [&](Index i) {
    Matrix point = points.matrix(i);
    if (metric.size() > 0) {
      MatrixBatch rotated = congruence(as_batch(system.vectors), as_batch(point));
      rotated[0].array() *= weights.array();
      point = congruence(as_batch(system.vectors), rotated, true)[0];
    }
    vectors.row(i) = upper(as_batch(point));
  });
  return vectors;
}

}  // namespace riemetric
