// The sum of the Kullback-Leibler divergences in both directions, ½ (tr B⁻¹A + tr A⁻¹B) − n.
#include "geometry/metrics/kullback.hpp"

namespace riemetric {
namespace {

class SymmetricKullback final : public SpdMetric {
 public:
  [[nodiscard]] std::string_view name() const override { return "kullback_sym"; }
  [[nodiscard]] bool is_divergence() const override { return true; }

  [[nodiscard]] Vector paired(BatchView a, BatchView b) const override {
    const Factors left(a, kFirst), right(b, kSecond);
    return 0.5 * (trace_excess(left, right) + trace_excess(right, left));
  }

  [[nodiscard]] Matrix between(BatchView x, BatchView y) const override {
    const Factors left(x, kFirst);
    Matrix values = all_trace_excesses(x, Factors(y, kSecond));
    multiply(left.inverses().flat, y.flat().transpose(), values, 0.5, 0.5);
    values.array() -= 0.5 * x.rows;
    return values;
  }

  [[nodiscard]] Matrix within(BatchView x) const override {
    Matrix values = all_trace_excesses(x, Factors(x, kFirst));
    for (Index i = 0; i < x.count; ++i)
      values.row(i).head(i) = 0.5 * (values.row(i).head(i) + values.col(i).head(i).transpose());
    return values;
  }

  /// The affine-invariant midpoint of the arithmetic and the harmonic mean.
  [[nodiscard]] MeanSummary mean(BatchView matrices, const MeanOptions& options) const override {
    const Matrix inverse = weighted_sum(Factors(matrices, kFirst).inverses(), options.weights);
    Matrix arithmetic = weighted_sum(matrices, options.weights);
    mirror_lower(arithmetic);
    const MatrixBatch harmonic = Factors(as_batch(inverse), kFirst).inverses();
    return {riemetric::geodesic(as_batch(arithmetic), harmonic, 0.5)[0]};
  }
};

}  // namespace

std::unique_ptr<SpdMetric> make_kullback_sym(Metric) {
  return std::make_unique<SymmetricKullback>();
}

}  // namespace riemetric
