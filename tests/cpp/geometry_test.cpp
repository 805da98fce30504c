#include <cmath>

#include "riemetric/core/choice.hpp"
#include "riemetric/descriptors/covariances.hpp"
#include "riemetric/geometry/spd_metric.hpp"
#include "riemetric/geometry/tangent_space.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/products.hpp"
#include "support.hpp"

namespace riemetric::testing {
namespace {

RIEMETRIC_ON_EVERY_SET(Geometry);

// These counts and orders leave partial groups of lanes and partial tiles.
constexpr Index kCount = 19;
constexpr Index kOrders[] = {1, 2, 3, 6, 9, 17};

Matrix whitened_log(const Matrix& reference, const Matrix& x) {
  const Matrix root = reference_function(reference, [](double v) { return 1 / std::sqrt(v); });
  return reference_function(product(product(root, x), root), [](double v) { return std::log(v); });
}

TEST_P(Geometry, FactorsAndInversesRebuildTheirMatrices) {
  for (const Index n : kOrders) {
    const MatrixBatch x = random_spd(kCount, n, 50, 1);
    const Factors factors(x, "matrix");
    const MatrixBatch inverses = factors.inverses();
    const MatrixBatch inverse_factors = factors.inverse_factors();
    for (Index i = 0; i < kCount; ++i) {
      EXPECT_LT(difference(gram(factors.factor(i)), x[i]), 1e-12);
      EXPECT_LT(difference(product(inverses[i], x[i]), Matrix::Identity(n, n)), 1e-12);
      EXPECT_LT(difference(product(inverse_factors[i], factors.factor(i)), Matrix::Identity(n, n)),
                1e-12);
    }
  }
}

TEST_P(Geometry, DistancesAndTangentsFollowTheirFormulas) {
  for (const Index n : kOrders) {
    const MatrixBatch x = random_spd(kCount, n, 50, 2);
    const MatrixBatch y = random_spd(kCount, n, 9, 99);
    const Vector paired = distance(x, y);
    const Matrix within = pairwise_distance(x);
    const MatrixBatch tangents = unupper(tangent_space(x, y[0]));
    for (Index i = 0; i < kCount; ++i) {
      EXPECT_NEAR(paired[i], whitened_log(x[i], y[i]).norm(), 1e-11);
      EXPECT_NEAR(within(i, 10), whitened_log(x[i], x[10]).norm(), 1e-11);
      EXPECT_LT(difference(tangents[i], whitened_log(y[0], x[i])), 1e-11);
    }
  }
}

TEST_P(Geometry, TheTangentsAtTheMeanSumToZero) {
  for (const Index n : kOrders) {
    const MatrixBatch x = random_spd(kCount, n, 1e3, 3);
    const Vector weights = Vector::LinSpaced(kCount, 0, 2.0 / kCount);
    const MeanSummary summary = mean(x, Metric{}, {.weights = weights});
    Matrix sum = Matrix::Zero(n, n);
    for (Index i = 0; i < kCount; ++i) sum += weights[i] * whitened_log(summary.mean, x[i]);
    EXPECT_TRUE(summary.converged);
    EXPECT_NEAR(sum.norm(), summary.residual, 1e-10);
  }
}

TEST_P(Geometry, CovariancesOfAnyLength) {
  for (const Index times : {2, 13, 320, 651}) {
    Matrix signal = random_matrix(5, times, 4).array() + 100;
    const MatrixBatch found = covariances(as_batch(signal));
    for (auto row : signal.rowwise()) row.array() -= row.mean();
    EXPECT_LT(difference(found[0], gram(signal) / times), 1e-12);
  }
}

/// A user's metric, which defines only what it must.
struct TraceGap final : SpdMetric {
  [[nodiscard]] std::string_view name() const override { return "trace gap"; }
  [[nodiscard]] Vector paired(BatchView a, BatchView b) const override {
    return Vector::NullaryExpr(broadcast_count(a, b), [&](Index i) {
      return std::pow(broadcast_item(a, i).trace() - broadcast_item(b, i).trace(), 2);
    });
  }
};

TEST(SpdMetric, AUsersMetricGetsTablesAndNoOtherMetricsMean) {
  MatrixBatch matrices(3, 2, 2);
  for (Index i = 0; i < 3; ++i) matrices[i] = (1.0 + i * i) * Matrix::Identity(2, 2);
  const Matrix expected{{0, 2, 8}, {2, 0, 6}, {8, 6, 0}};
  EXPECT_EQ(difference(pairwise_distance(matrices, TraceGap()), expected), 0);
  EXPECT_ERROR(mean(matrices, TraceGap()), "no mean for 'trace gap'");
}

TEST(SpdMetric, EachRowOfTheTableMakesItsOwnMetric) {
  for (const std::string_view name : names_of(MetricKind{}))
    EXPECT_EQ(make_metric({parse_choice<MetricKind>("metric", name)})->name(), name);
}

}  // namespace
}  // namespace riemetric::testing
