#include <cmath>

#include "geometry/charts.hpp"
#include "riemetric/core/choice.hpp"
#include "riemetric/geometry/spd.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/matrix_functions.hpp"

namespace riemetric {

MatrixBatch geodesic(BatchView a, BatchView b, double alpha, Metric metric) {
  constexpr std::string_view kSecond = "the second argument's matrix";
  if (!std::isfinite(alpha)) fail("geodesic: alpha must be finite, not ", alpha);
  if (is_flat(metric)) {
    const Chart start(metric, a, "matrix");
    return from_chart(metric, interpolate(start.view(), Chart(metric, b, kSecond).view(), alpha));
  }
  if (metric.kind != MetricKind::riemann && metric.kind != MetricKind::wasserstein) {
    fail("'", choice_name(metric.kind), "' is a divergence and has no geodesic; use 'riemann'");
  }
  const Factors start(a, "matrix");
  [[maybe_unused]] const Factors checked(b, kSecond);
  const MatrixBatch l = start.factors();
  const MatrixBatch w = start.inverse_factors();
  if (metric.kind == MetricKind::riemann) {
    // L (L⁻¹ B L⁻ᵀ)^α Lᵀ
    return congruence(
        l, matrix_function({SpectralMap::Kind::clamped_power, alpha}, congruence(w, b), "pair"));
  }
  // S A S, where S = (1 − α) I + α L⁻ᵀ (Lᵀ B L)^½ L⁻¹ blends in the optimal transport from A to B.
  const MatrixBatch root =
      matrix_function({SpectralMap::Kind::clamped_power, 0.5}, congruence(l, b, true), "pair");
  const Matrix identity = Matrix::Identity(a.rows, a.rows);
  return congruence(interpolate(as_batch(identity), congruence(w, root, true), alpha), a);
}

MatrixBatch nearest_sym_pos_def(BatchView matrices, double floor) {
  if (!(floor > 0 && floor < 1))
    fail("nearest_sym_pos_def: reg must be between 0 and 1, not ", floor);
  if (matrices.rows != matrices.cols) fail("nearest_sym_pos_def: the matrices must be square");
  MatrixBatch symmetric(matrices.count, matrices.rows, matrices.cols);
  for (Index i = 0; i < matrices.count; ++i) {
    symmetric[i] = 0.5 * (matrices[i] + matrices[i].transpose());
    if (symmetric[i].isZero(0))
      fail("nearest_sym_pos_def: matrix ", i, " is zero, so it has no scale");
  }
  return matrix_function({SpectralMap::Kind::relative_floor, floor}, symmetric,
                         "nearest_sym_pos_def: matrix");
}

}  // namespace riemetric
