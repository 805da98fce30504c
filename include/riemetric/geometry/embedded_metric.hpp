// The inner product tr(A·T·T′) of embedded points, for a positive definite A. With A = I, which
// an empty matrix stands for, it gives the log-Euclidean and the projection metric.
//
// No pairs of matrices are multiplied out, and low-rank points are made dense only a block at a
// time, where that is cheaper.
#pragma once

#include "riemetric/geometry/manifold_batch.hpp"

namespace riemetric {

/// tr(A Tᵢ Tⱼ): (rows, columns).
Matrix embedded_kernel(const ManifoldBatch& rows, const ManifoldBatch& columns,
                       const Matrix& metric = {});

/// tr(A (Tᵢ − Tⱼ)²), a squared distance: (rows, columns).
Matrix embedded_distances(const ManifoldBatch& rows, const ManifoldBatch& columns,
                          const Matrix& metric = {});

/// Vectors whose squared Euclidean distance is that one: (count, order (order + 1)/2).
Matrix embedded_vectors(const ManifoldBatch& points, const Matrix& metric = {});

/// Σ (Tᵢ − Tⱼ)² over the unordered pairs of `items`, in time linear in their number.
Matrix pair_sum(const ManifoldBatch& points, const Indices& items);

/// The mean T of `items`.
Matrix embedded_mean(const ManifoldBatch& points, const Indices& items);

}  // namespace riemetric
