#include <cmath>

#include "geometry/charts.hpp"
#include "geometry/spd_descent.hpp"
#include "geometry/weights.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/geometry/spd.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

constexpr std::string_view kWhat = "matrix";

Matrix flat_mean(BatchView matrices, Metric metric, const Vector& weights) {
  MatrixBatch centre(1, matrices.rows, matrices.cols);
  centre[0] = weighted_sum(Chart(metric, matrices, kWhat).view(), weights);
  if (metric.kind != MetricKind::logchol) mirror_lower(centre[0]);
  return from_chart(metric, std::move(centre))[0];
}

/// Minimises 4 Σ w (log det((X + M)/2) − ½ log det M), whose curvature is at most 1.
MeanSummary mean_logdet(BatchView matrices, const MeanOptions& options) {
  const Vector& weights = options.weights;
  const auto slope_at = [&](const Matrix& l) {
    const Matrix m = gram(l);
    const Factors midpoints(interpolate(matrices, as_batch(m), 0.5), kWhat);
    const Matrix inverse = weighted_sum(midpoints.inverses(), weights);
    Matrix descent = -2 * symmetric_product(l.transpose(), product(inverse, l));
    descent.diagonal().array() += 2;
    const double value =
        midpoints.log_determinants().dot(weights) - l.diagonal().array().log().sum();
    return Slope{4 * value, std::move(descent)};
  };
  return descend(slope_at, options, false);
}

/// M ← L⁻ᵀ (Σ w (Lᵀ X L)^½)² L⁻¹, the fixed point of Álvarez-Esteban et al. (2016).
MeanSummary mean_wasserstein(BatchView matrices, const MeanOptions& options) {
  MeanSummary summary{options.start, HUGE_VAL, 0, false};
  for (; !summary.converged && summary.iterations < options.max_iterations; ++summary.iterations) {
    const Matrix l = Factors(as_batch(summary.mean), "the starting matrix").factor(0);
    const MatrixBatch roots = matrix_function({SpectralMap::Kind::clamped_power, 0.5},
                                              congruence(as_batch(l), matrices, true), kWhat);
    Matrix half = weighted_sum(roots, options.weights);
    solve_lower(l, Solve::left_transposed, half);
    Matrix next = gram(half);
    summary.residual = (next - summary.mean).stableNorm() / next.stableNorm();
    summary.converged = summary.residual <= options.tolerance;
    summary.mean = std::move(next);
  }
  return summary;
}

}  // namespace

MeanOptions completed(MeanOptions options, BatchView matrices) {
  if (!(options.tolerance >= 0) || options.max_iterations < 0)
    fail("tol and maxiter must be at least 0");
  options.weights = normalized_weights(options.weights, matrices.count);
  if (options.start.size() == 0) options.start = weighted_sum(matrices, options.weights);
  broadcast_count(matrices, as_batch(options.start));
  return options;
}

MeanSummary mean_riemann(const Factors& factors, const MeanOptions& options) {
  const Vector weights = normalized_weights(options.weights, factors.count());
  const auto slope_at = [&](const Matrix& l) {
    auto [descent, squares] = factors.log_sum(invert_lower(l), weights);
    // Two eigenvalues a log-distance δ apart give the curvature (δ/2) coth(δ/2) ≈ √(1 + δ²/6).
    const double variance = (squares - std::pow(descent.trace(), 2) / l.rows()) / l.rows();
    return Slope{0.5 * squares, std::move(descent), std::sqrt(1 + std::max(variance, 0.0) / 3)};
  };
  return descend(slope_at, options, true);
}

MeanSummary mean(BatchView matrices, Metric metric, const MeanOptions& options) {
  using enum MetricKind;
  const Vector weights = normalized_weights(options.weights, matrices.count);
  if (is_flat(metric)) return {flat_mean(matrices, metric, weights)};
  const Factors factors(matrices, kWhat);
  const MeanOptions complete = completed(options, matrices);
  if (metric.kind == riemann) return mean_riemann(factors, complete);
  if (metric.kind == logdet) return mean_logdet(matrices, complete);
  if (metric.kind == wasserstein) return mean_wasserstein(matrices, complete);
  Matrix arithmetic = weighted_sum(matrices, weights);
  mirror_lower(arithmetic);
  if (metric.kind == kullback) return {std::move(arithmetic)};
  const Matrix inverse = weighted_sum(factors.inverses(), weights);
  return {geodesic(as_batch(arithmetic), Factors(as_batch(inverse), kWhat).inverses(), 0.5)[0]};
}

}  // namespace riemetric
