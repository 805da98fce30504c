// The Bures-Wasserstein distance, the root of tr(A + B − 2 (B^½ A B^½)^½).
#include "geometry/metrics/by_rows.hpp"

namespace riemetric {
namespace {

Vector traces(BatchView batch) {
  return Vector::NullaryExpr(batch.count, [&](Index i) { return batch[i].trace(); });
}

/// From the Cholesky factors L of the first side: Lᵀ B L has the eigenvalues of B^½ A B^½.
Vector bures_squares(BatchView a, BatchView factors, BatchView b) {
  const Matrix values = symmetric_eigenvalues(congruence(factors, b, true));
  return spread(traces(a), values.rows()) + spread(traces(b), values.rows()) -
         2 * values.cwiseMax(0.0).cwiseSqrt().rowwise().sum().transpose();
}

class Wasserstein final : public RowMetric {
 public:
  [[nodiscard]] std::string_view name() const override { return "wasserstein"; }

  [[nodiscard]] Vector paired(BatchView a, BatchView b) const override {
    const Side left(a, kFirst), right(b, kSecond);
    return bures_squares(a, left.factors.factors(), b);
  }

  /// S A S, where S = (1 − α) I + α L⁻ᵀ (Lᵀ B L)^½ L⁻¹ blends in the optimal transport from A to B.
  [[nodiscard]] MatrixBatch geodesic(BatchView a, BatchView b, double alpha) const override {
    const Side start(a, kFirst), end(b, kSecond);
    const MatrixBatch root = matrix_function({SpectralMap::Kind::clamped_power, 0.5},
                                             congruence(start.factors.factors(), b, true), "pair");
    const MatrixBatch transport = congruence(start.factors.inverse_factors(), root, true);
    const Matrix identity = Matrix::Identity(a.rows, a.rows);
    return congruence(interpolate(as_batch(identity), transport, alpha), a);
  }

  /// M ← L⁻ᵀ (Σ w (Lᵀ X L)^½)² L⁻¹, the fixed point of Álvarez-Esteban et al. (2016).
  [[nodiscard]] MeanSummary mean(BatchView matrices, const MeanOptions& options) const override {
    const Side checked(matrices, kFirst);
    MeanSummary summary{completed(options, matrices).start, HUGE_VAL, 0, false};
    for (; !summary.converged && summary.iterations < options.max_iterations;
         ++summary.iterations) {
      const Matrix l = Factors(as_batch(summary.mean), "the starting matrix").factor(0);
      const MatrixBatch roots = matrix_function({SpectralMap::Kind::clamped_power, 0.5},
                                                congruence(as_batch(l), matrices, true), kFirst);
      Matrix half = weighted_sum(roots, options.weights);
      solve_lower(l, Solve::left_transposed, half);
      Matrix next = gram(half);
      summary.residual = (next - summary.mean).stableNorm() / next.stableNorm();
      summary.converged = summary.residual <= options.tolerance;
      summary.mean = std::move(next);
    }
    return summary;
  }

 protected:
  [[nodiscard]] RowFiller row_filler(const Side& x, const Side& y) const override {
    return [&x, &y](Index i, Index first, MatrixSpan row) {
      const Matrix factor = x.factors.factor(i);
      fill_in_blocks(row, first, factor.rows(), [&](Index start, Index width) {
        return bures_squares(x.matrices.slice(i, 1), as_batch(factor),
                             y.matrices.slice(start, width));
      });
    };
  }
};

}  // namespace

std::unique_ptr<SpdMetric> make_wasserstein(Metric) { return std::make_unique<Wasserstein>(); }

}  // namespace riemetric
