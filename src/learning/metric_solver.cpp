#include "riemetric/learning/metric_solver.hpp"

#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

[[noreturn]] void fail_singular(double regularization) {
  fail("the sums over pairs are not positive definite with a regularization of ", regularization,
       "; raise it, or scale the features down");
}

/// An eigenproblem is twice as fast as the SVD, but squares the condition number.
SingularSystem left_system(Matrix a) {
  constexpr double kLargestSquaredCondition = 1e5;
  const Vector diagonal = a.diagonal().cwiseAbs2();
  if (diagonal.maxCoeff() < kLargestSquaredCondition * diagonal.minCoeff() && a.norm() < 1e100) {
    auto [squares, vectors] = symmetric_eigen(gram(a));
    if (squares.maxCoeff() < kLargestSquaredCondition * squares[0] && squares[0] > 1e-200)
      return {squares.cwiseSqrt(), std::move(vectors), {}};
  }
  return svd(std::move(a));
}

}  // namespace

MetricPath::MetricPath(PairSums sums, double regularization, MetricSolver solver)
    : solver_(solver) {
  if (!std::isfinite(regularization) || regularization < 0) {
    fail("regularization must be at least 0, not ", regularization);
  }
  sums.similar.diagonal().array() += regularization;
  sums.dissimilar.diagonal().array() += regularization;
  if (solver != MetricSolver::airm) {
    try {
      logarithms_ = {matrix_function(kLog, sums.similar, "P"),
                     matrix_function(kLog, sums.dissimilar, "N")};
    } catch (const InputError&) {
      fail_singular(regularization);
    }
    return;
  }
  // With L_Pᵀ L_N = U Σ Vᵀ, A = B Σ^(2 − 2t) Bᵀ for B = L_P⁻ᵀ U.
  const auto similar = cholesky(std::move(sums.similar));
  const auto dissimilar = cholesky(std::move(sums.dissimilar));
  if (!similar || !dissimilar) fail_singular(regularization);
  SingularSystem system = left_system(product(similar->transpose(), *dissimilar));
  solve_lower(*similar, Solve::right, system.left);
  directions_ = std::move(system.left);
  stretches_ = std::move(system.values);
}

Matrix MetricPath::at(double t) const {
  if (!(t >= 0 && t <= 1)) fail("t must be from 0 to 1, not ", t);
  if (solver_ == MetricSolver::airm) {
    return weighted_outer_sum(directions_, stretches_.array().pow(2 - 2 * t).matrix());
  }
  const double scale = solver_ == MetricSolver::printed ? 0.5 : 1;
  return matrix_function(kExp, scale * ((1 - t) * logarithms_.dissimilar - t * logarithms_.similar),
                         "the metric");
}

}  // namespace riemetric
