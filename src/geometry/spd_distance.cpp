#include <algorithm>
#include <cmath>

#include "geometry/charts.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/geometry/spd.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

using enum MetricKind;
using Measure = Factors::Measure;

constexpr std::string_view kFirst = "matrix";
constexpr std::string_view kSecond = "the second argument's matrix";

/// One side of a comparison under a metric that is not flat, with what depends on it alone.
struct Side {
  Side(BatchView batch, MetricKind kind, std::string_view what)
      : matrices(batch), factors(batch, what) {
    if (kind == logdet || kind == kullback) terms = factors.log_determinants();
    if (kind == kullback || kind == kullback_sym) inverses = factors.inverses();
    if (kind != wasserstein) return;
    terms = Vector::NullaryExpr(batch.count, [&](Index i) { return batch[i].trace(); });
  }

  BatchView matrices;
  Factors factors;
  Vector terms;  ///< Log-determinants, or traces.
  MatrixBatch inverses;
};

/// The squared Stein or Wasserstein distances of paired matrices. For Wasserstein, `a` holds
/// factors.
Vector paired_squares(MetricKind kind, BatchView a, const VectorView& a_terms, BatchView b,
                      const VectorView& b_terms) {
  const Index count = broadcast_count(a, b);
  const Vector terms = Vector::NullaryExpr(count, [&](Index i) {
    return a_terms[a.count == 1 ? 0 : i] + b_terms[b.count == 1 ? 0 : i];
  });
  if (kind == logdet) {
    return Factors(interpolate(a, b, 0.5), "the midpoint of pair").log_determinants() - 0.5 * terms;
  }
  const Matrix values = symmetric_eigenvalues(congruence(a, b, true));
  return terms - 2 * values.cwiseMax(0.0).cwiseSqrt().rowwise().sum().transpose();
}

/// tr B⁻¹A − n for each pair.
Vector trace_excess(const Factors& a, const Factors& b) {
  const auto traces = [&]() -> Vector {
    if (b.count() == 1) return a.measure(Measure::trace, b.inverse_factor(0));
    if (a.count() != 1) return a.measure(Measure::trace, b);
    const Matrix whole = gram(a.factor(0));
    return product(b.inverses().flat, as_batch(whole).flat().transpose()).transpose();
  };
  return traces().array() - a.order();
}

Vector paired_values(BatchView a, BatchView b, MetricKind kind) {
  const Index count = broadcast_count(a, b);
  if (kind == logdet || kind == wasserstein) {
    const Side left(a, kind, kFirst);
    const Side right(b, kind, kSecond);
    if (kind == logdet) return paired_squares(kind, a, left.terms, b, right.terms);
    return paired_squares(kind, left.factors.factors(), left.terms, b, right.terms);
  }
  const Factors left(a, kFirst);
  const Factors right(b, kSecond);
  if (kind == kullback_sym) return 0.5 * (trace_excess(left, right) + trace_excess(right, left));
  if (kind == kullback) {
    const auto spread = [&](const Factors& side) -> Vector {
      return side.log_determinants().replicate(1, side.count() == 1 ? count : 1);
    };
    return 0.5 * (trace_excess(left, right) + spread(right) - spread(left));
  }
  if (a.count == b.count) return right.measure(Measure::log_norm, left);
  return (a.count == 1 ? right : left)
      .measure(Measure::log_norm, (a.count == 1 ? left : right).inverse_factor(0));
}

/// Squared distances or divergences from x[i] to the matrices of y, from `first` on.
void fill_row(MetricKind kind, const Side& x, const MatrixBatch& whiteners, Index i, const Side& y,
              Index first, Matrix& result) {
  const Index count = y.matrices.count;
  if (kind == riemann) {
    result.row(i) = y.factors.measure(Measure::log_norm, whiteners[i], first);
    return;
  }
  const Matrix one = kind == logdet ? Matrix(x.matrices[i]) : x.factors.factor(i);
  const Index block = 8 * grain_for(100.0 * one.size());
  for (Index j = first; j < count; j += block) {
    const Index width = std::min(block, count - j);
    result.row(i).segment(j, width) =
        paired_squares(kind, as_batch(one), x.terms.segment(i, 1), y.matrices.slice(j, width),
                       y.terms.segment(j, width));
  }
}

Matrix all_values(MetricKind kind, const Side& x, const Side& y) {
  const double n = x.matrices.rows;
  if (kind == kullback || kind == kullback_sym) {
    Matrix values = product(x.matrices.flat(), y.inverses.flat.transpose());
    if (kind == kullback_sym)
      multiply(x.inverses.flat, y.matrices.flat().transpose(), values, 1, 1);
    values = 0.5 * (values.array() - (kind == kullback ? n : 2 * n));
    if (kind == kullback)
      values = (values.rowwise() + 0.5 * y.terms).colwise() - 0.5 * x.terms.transpose();
    return values;
  }
  // The lanes run along a row, so the larger batch goes there.
  if (x.matrices.count > y.matrices.count && y.matrices.count < 64)
    return all_values(kind, y, x).transpose();
  const bool within = &x == &y;
  const MatrixBatch whiteners = kind == riemann ? x.factors.inverse_factors() : MatrixBatch();
  Matrix values = allocate(x.matrices.count, y.matrices.count);
  const Index grain = values.rows() < 8 ? 8 : grain_for((n + 20) * n * n * values.cols());
  parallel_for(values.rows(), grain, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      if (!within || i + 1 < values.cols())
        fill_row(kind, x, whiteners, i, y, within ? i + 1 : 0, values);
    }
  });
  if (within) values.triangularView<Eigen::StrictlyLower>() = values.transpose();
  return values;
}

/// Coordinates as vectors with the same norm. Symmetric ones need only one triangle.
Matrix upper_or_flat(Metric metric, BatchView coordinates) {
  return metric.kind == logchol ? Matrix(coordinates.flat()) : upper(coordinates);
}

/// Turns squared distances, or divergences, into what was asked for.
template <class Values>
Values finished(Values values, Metric metric, bool squared) {
  if (!std::isfinite(values.sum()))
    fail("the distances are too large for float64; rescale the matrices");
  values = values.cwiseMax(0.0);
  const bool is_divergence = metric.kind == kullback || metric.kind == kullback_sym;
  if (is_flat(metric) && chart_scale(metric) != 1) values /= std::pow(chart_scale(metric), 2);
  if (is_divergence && squared) values = values.cwiseAbs2();
  if (!is_divergence && !squared) values = values.cwiseSqrt();
  return values;
}

}  // namespace

Vector distance(BatchView a, BatchView b, Metric metric, bool squared) {
  const Index count = broadcast_count(a, b);
  if (!is_flat(metric)) return finished(paired_values(a, b, metric.kind), metric, squared);
  const Chart left(metric, a, kFirst);
  const Chart right(metric, b, kSecond);
  Vector squares = Vector::NullaryExpr(count, [&](Index i) {
    return (broadcast_item(left.view(), i) - broadcast_item(right.view(), i)).squaredNorm();
  });
  return finished(std::move(squares), metric, squared);
}

Matrix pairwise_distance(BatchView x, BatchView y, Metric metric, bool squared) {
  broadcast_count(x.slice(0, 0), y.slice(0, 0));
  if (!is_flat(metric)) {
    const Side left(x, metric.kind, kFirst);
    return finished(all_values(metric.kind, left, Side(y, metric.kind, kSecond)), metric, squared);
  }
  const Chart left(metric, x, kFirst);
  const Chart right(metric, y, kSecond);
  return finished(
      squared_distances(upper_or_flat(metric, left.view()), upper_or_flat(metric, right.view())),
      metric, squared);
}

Matrix pairwise_distance(BatchView x, Metric metric, bool squared) {
  Matrix values;
  if (is_flat(metric)) {
    const Matrix points = upper_or_flat(metric, Chart(metric, x, kFirst).view());
    values = squared_distances(points, points);
  } else {
    const Side side(x, metric.kind, kFirst);
    values = all_values(metric.kind, side, side);
  }
  values.diagonal().setZero();
  if (metric.kind != kullback) mirror_lower(values);
  return finished(std::move(values), metric, squared);
}

}  // namespace riemetric
