#include <vector>

#include "riemetric/descriptors/gaussian_embedding.hpp"
#include "riemetric/learning/pml.hpp"
#include "riemetric/learning/spdml.hpp"
#include "riemetric/linalg/products.hpp"
#include "support.hpp"

namespace riemetric::testing {
namespace {

void expect_gradient_matches_differences(const std::function<Evaluation(const Matrix&)>& objective,
                                         const Matrix& at) {
  constexpr double kStep = 1e-6;
  const Matrix differences = Matrix::NullaryExpr(at.rows(), at.cols(), [&](Index i, Index j) {
    Matrix nudge = Matrix::Zero(at.rows(), at.cols());
    nudge(i, j) = kStep;
    return (objective(at + nudge).value - objective(at - nudge).value) / (2 * kStep);
  });
  EXPECT_LT(difference(objective(at).gradient(), differences), 1e-6 * differences.norm());
}

ManifoldBatch covariances_of_short_sets(PointForm form) {
  std::vector<Matrix> frames(5);
  std::vector<FrameSet> sets;
  sets.reserve(frames.size());
  for (unsigned i = 0; i < frames.size(); ++i)
    sets.push_back(as_frame_set(frames[i] = random_matrix(3 + i % 2, 11, i)));
  return embed_gaussians(sets,
                         {.ridge_after = 0.01, .beta = 0, .map = PointMap::none, .form = form});
}

TEST(Objectives, PmlGradient) {
  const Matrix m = random_spd(1, 6, 10, 1)[0] - 4 * Matrix::Identity(6, 6);
  expect_gradient_matches_differences([&](const Matrix& w) { return pml_objective(m, w); },
                                      random_matrix(3, 6, 2));
}

TEST(Objectives, SpdmlGradientInBothFormsAndMetrics) {
  const Indices first{0, 1, 2, 4}, second{1, 3, 0, 2}, same{1, 0, 0, 1};
  for (const PointForm form : {PointForm::dense, PointForm::low_rank}) {
    const ManifoldBatch points = covariances_of_short_sets(form);
    for (const MetricKind metric : {MetricKind::riemann, MetricKind::logdet}) {
      expect_gradient_matches_differences(
          [&](const Matrix& w) {
            return spdml_objective(points, {first, second, same}, metric, w);
          },
          random_matrix(3, 11, 9));
    }
  }
}

TEST(Objectives, JointSpansGiveTheDenseDistances) {
  for (const MetricKind metric : {MetricKind::riemann, MetricKind::logdet}) {
    EXPECT_LT(
        difference(unreduced_distances(covariances_of_short_sets(PointForm::low_rank), metric),
                   unreduced_distances(covariances_of_short_sets(PointForm::dense), metric)),
        1e-7);
  }
}

TEST(ConjugateGradient, FindsTheLowestEigenspace) {
  // The eigenvalues are 1, 2, 4, ..., so the least trace over two dimensions is 3.
  const Matrix a = random_spd(1, 6, 32, 3)[0];
  Matrix w = Matrix::Identity(2, 6);
  const auto trace = [&](const Matrix& at) {
    const Matrix half = product(at, a);
    return Evaluation{half.cwiseProduct(at).sum(), [half] { return Matrix(2 * half); }};
  };
  const Convergence report = conjugate_gradient(trace, w, {.max_steps = 500, .orthonormal = true});
  EXPECT_TRUE(report.converged);
  EXPECT_NEAR(trace(w).value, 3, 1e-8);
  EXPECT_LT(difference(gram(w), Matrix::Identity(2, 2)), 1e-12);
}

}  // namespace
}  // namespace riemetric::testing
