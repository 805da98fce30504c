// Write T = cI + R, with c the shift, or the mean eigenvalue of a dense T. Then
//   tr(A T T′) = c c′ tr A + c tr(A R′) + c′ tr(A R) + tr(A R R′),
// and a large common c, such as the logarithm of a unit, cancels exactly in distances.
#include "riemetric/geometry/embedded_metric.hpp"

#include <algorithm>

#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// Consecutive points of a batch, and what the metric makes of each by itself.
struct Side {
  Side(const ManifoldBatch& batch, const Matrix& a)
      : points(batch),
        metric(a),
        shift(batch.count()),
        linear(batch.count()),
        square(batch.count()) {}

  /// U A for the points from `begin` up to `end`. It also fills in their terms.
  Matrix weigh_factors(Index begin, Index end) {
    const Index first = points.offsets[begin];
    const auto u = points.vectors.middleRows(first, points.offsets[end] - first);
    Matrix weighed = metric.size() == 0 ? Matrix(u) : product(u, metric);
    for (Index i = begin; i < end; ++i) {
      shift[i] = points.shifts[i];
      linear[i] = square[i] = 0;
      for (Index k = points.offsets[i]; k < points.offsets[i + 1]; ++k) {
        const double term = points.weights[k] * weighed.row(k - first).dot(u.row(k - first));
        linear[i] += term;
        square[i] += term * points.weights[k];
      }
    }
    return weighed;
  }

  /// Writes R of point i, or the symmetric part of A R, on and below the diagonal of `form`. It
  /// also fills in the point's terms.
  void dense_form(Index i, bool weighed, Matrix& form) {
    if (points.is_low_rank()) {
      const Matrix ua = weigh_factors(i, i + 1);
      const Matrix wu = points.weights_of(i).asDiagonal() * points.vectors_of(i);
      if (weighed && metric.size() > 0)
        return set_symmetric_part(wu.transpose(), ua.transpose(), form);
      return multiply_lower(wu.transpose(), points.vectors_of(i), form);
    }
    form = points.dense[i];
    shift[i] = form.trace() / form.rows();
    form.diagonal().array() -= shift[i];
    const Matrix ar = metric.size() == 0 ? form : product(metric, form);
    linear[i] = ar.trace();
    square[i] = ar.cwiseProduct(form).sum();
    if (weighed) form = 0.5 * (ar + ar.transpose());
  }

  /// The triangles of the points from `begin` up to `end` as rows, such that the inner product of
  /// a weighed and a plain row is tr(A R R′).
  void pack(Index begin, Index end, bool weighed, Matrix& rows) {
    const Index order = points.space.order;
    const Index grain = std::max<Index>(4, grain_for(1.0 * order * order * order));
    parallel_for(end - begin, grain, [&](Index first, Index last) {
      Matrix form(order, order);
      for (Index i = first; i < last; ++i) {
        dense_form(begin + i, weighed, form);
        if (weighed) form.diagonal() *= 0.5;
        for (Index r = 0; r < order; ++r) {
          rows.row(i).segment(r * (r + 1) / 2, r + 1) = (weighed ? 2 : 1) * form.row(r).head(r + 1);
        }
      }
    });
  }

  const ManifoldBatch& points;
  const Matrix& metric;
  Vector shift;   ///< c
  Vector linear;  ///< tr(A R)
  Vector square;  ///< tr(A R²)
};

Matrix cross_terms_packed(Side& left, Side& right) {
  constexpr Index kBlockEntries = Index{1} << 25U;
  const Index length = left.points.space.order * (left.points.space.order + 1) / 2;
  const Index block = std::max<Index>(kBlockEntries / length, 1);
  const Index rows = left.points.count();
  const Index columns = right.points.count();
  Matrix cross = allocate(rows, columns);
  Matrix weighed = allocate(std::min(block, rows), length);
  Matrix plain = allocate(std::min(block, columns), length);
  for (Index i = 0; i < rows; i += block) {
    const Index height = std::min(block, rows - i);
    left.pack(i, i + height, true, weighed);
    for (Index j = 0; j < columns; j += block) {
      const Index width = std::min(block, columns - j);
      if (i == 0 || columns > block) right.pack(j, j + width, false, plain);
      multiply(weighed.topRows(height), plain.topRows(width).transpose(),
               cross.block(i, j, height, width));
    }
  }
  return cross;
}

/// tr(A R R′) = Σₖₗ wₖ w′ₗ ⟨uₖ, u′ₗ⟩ ⟨uₖ A, u′ₗ⟩.
Matrix cross_terms_factored(Side& left, Side& right, bool with_squares) {
  const ManifoldBatch& a = left.points;
  const ManifoldBatch& b = right.points;
  const auto points_per_block = [](const ManifoldBatch& points) {
    return 256 * points.count() / std::max<Index>(points.vectors.rows(), 1) + 1;
  };
  if (with_squares || !a.shifts.isZero(0)) {
    parallel_for(b.count(), points_per_block(b),
                 [&](Index j, Index end) { right.weigh_factors(j, end); });
  } else {
    right.shift = b.shifts;
    right.linear.setZero();
  }
  Matrix cross = allocate(a.count(), b.count());
  parallel_for(a.count(), points_per_block(a), [&](Index top, Index bottom) {
    const Matrix ua = left.weigh_factors(top, bottom);
    const auto u = a.vectors.middleRows(a.offsets[top], ua.rows());
    parallel_for(b.count(), points_per_block(b), [&](Index begin, Index end) {
      const auto v = b.vectors.middleRows(b.offsets[begin], b.offsets[end] - b.offsets[begin]);
      Matrix terms = product(u, v.transpose());
      terms.array() *= (left.metric.size() == 0 ? terms : product(ua, v.transpose())).array();
      for (Index i = top; i < bottom; ++i) {
        Vector sums = Vector::Zero(v.rows());
        for (Index k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
          sums += a.weights[k] * terms.row(k - a.offsets[top]);
        }
        for (Index j = begin; j < end; ++j) {
          cross(i, j) =
              sums.segment(b.offsets[j] - b.offsets[begin], b.rank(j)).dot(b.weights_of(j));
        }
      }
    });
  });
  return cross;
}

/// Compares the multiplications of the two ways.
bool factors_are_cheaper(const ManifoldBatch& a, const ManifoldBatch& b, bool has_metric) {
  if (!a.is_low_rank() || !b.is_low_rank()) return false;
  const double factored = (has_metric ? 2.0 : 1.0) * a.vectors.rows() * b.vectors.rows();
  const double packed = a.space.order * (0.5 * a.count() * b.count() + a.vectors.rows() +
                                         b.vectors.rows() + 10.0 * (a.count() + b.count()));
  return factored < packed;
}

Matrix compare(const ManifoldBatch& rows, const ManifoldBatch& columns, const Matrix& metric,
               bool as_distance) {
  require_space(rows.space, columns.space);
  if (metric.size() > 0 && (metric.rows() != rows.space.order || metric.cols() != metric.rows())) {
    fail("the metric is ", metric.rows(), "×", metric.cols(), " for points of order ",
         rows.space.order, "; fit it on the same descriptor");
  }
  if (rows.count() == 0 || columns.count() == 0) return allocate(rows.count(), columns.count());
  Side left(rows, metric);
  Side right(columns, metric);
  Matrix result = factors_are_cheaper(rows, columns, metric.size() > 0)
                      ? cross_terms_factored(left, right, as_distance)
                      : cross_terms_packed(left, right);
  const double trace = metric.size() == 0 ? rows.space.order : metric.trace();
  for (Index i = 0; i < rows.count(); ++i) {
    auto row = result.row(i).array();
    if (as_distance) {
      const auto gap = left.shift[i] - right.shift.array();
      row = (gap * (trace * gap + 2 * (left.linear[i] - right.linear.array())) + left.square[i] +
             right.square.array() - 2 * row)
                .max(0.0);
    } else {
      row += (trace * left.shift[i] + left.linear[i]) * right.shift.array() +
             left.shift[i] * right.linear.array();
    }
  }
  return result;
}

}  // namespace

Matrix embedded_kernel(const ManifoldBatch& rows, const ManifoldBatch& columns,
                       const Matrix& metric) {
  return compare(rows, columns, metric, false);
}

Matrix embedded_distances(const ManifoldBatch& rows, const ManifoldBatch& columns,
                          const Matrix& metric) {
  return compare(rows, columns, metric, true);
}

}  // namespace riemetric
