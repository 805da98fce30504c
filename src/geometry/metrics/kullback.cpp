// The Kullback-Leibler divergence of centred Gaussians, ½ (tr B⁻¹A − n + log det B − log det A).
#include "geometry/metrics/kullback.hpp"

namespace riemetric {
namespace {

class Kullback final : public SpdMetric {
 public:
  [[nodiscard]] std::string_view name() const override { return "kullback"; }
  [[nodiscard]] bool is_divergence() const override { return true; }
  [[nodiscard]] bool is_symmetric() const override { return false; }

  [[nodiscard]] Vector paired(BatchView a, BatchView b) const override {
    const Factors left(a, kFirst), right(b, kSecond);
    const Index count = broadcast_count(a, b);
    return 0.5 * (trace_excess(left, right) + spread(right.log_determinants(), count) -
                  spread(left.log_determinants(), count));
  }

  [[nodiscard]] Matrix between(BatchView x, BatchView y) const override {
    const Factors left(x, kFirst);
    return table(x, left, Factors(y, kSecond));
  }

  [[nodiscard]] Matrix within(BatchView x) const override {
    const Factors factors(x, kFirst);
    return table(x, factors, factors);
  }

  /// The arithmetic mean.
  [[nodiscard]] MeanSummary mean(BatchView matrices, const MeanOptions& options) const override {
    const Factors checked(matrices, kFirst);
    Matrix arithmetic = weighted_sum(matrices, options.weights);
    mirror_lower(arithmetic);
    return {std::move(arithmetic)};
  }

 private:
  static Matrix table(BatchView x, const Factors& left, const Factors& right) {
    Matrix values = all_trace_excesses(x, right);
    values = 0.5 * ((values.rowwise() + right.log_determinants()).colwise() -
                    left.log_determinants().transpose());
    return values;
  }
};

}  // namespace

Vector trace_excess(const Factors& a, const Factors& b) {
  constexpr auto kTrace = Factors::Measure::trace;
  if (b.count() == 1) return a.measure(kTrace, b.inverse_factor(0)).array() - a.order();
  if (a.count() != 1) return a.measure(kTrace, b).array() - a.order();
  const Matrix whole = gram(a.factor(0));
  return all_trace_excesses(as_batch(whole), b);
}

Matrix all_trace_excesses(BatchView a, const Factors& b) {
  Matrix traces = product(a.flat(), b.inverses().flat.transpose());
  traces.array() -= a.rows;
  return traces;
}

std::unique_ptr<SpdMetric> make_kullback(Metric) { return std::make_unique<Kullback>(); }

}  // namespace riemetric
