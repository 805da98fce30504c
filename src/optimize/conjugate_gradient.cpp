#include "riemetric/optimize/conjugate_gradient.hpp"

#include <algorithm>

#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

double inner(const Matrix& a, const Matrix& b) { return a.cwiseProduct(b).sum(); }

/// The polar factor, which is the nearest matrix with orthonormal rows.
Matrix retracted(const Matrix& rows) {
  return product(matrix_function(power_map(-0.5), gram(rows), "the search point"), rows);
}

}  // namespace

Convergence conjugate_gradient(const std::function<Evaluation(const Matrix&)>& objective,
                               Matrix& point, const SearchOptions& options) {
  constexpr int kMostTrials = 10;
  constexpr double kFlatGradient = 1e-6;
  const auto tangent = [&](Matrix v) {
    if (options.orthonormal) multiply(product(v, point.transpose()), point, v, -1, 1);
    return v;
  };
  Evaluation here = objective(point);
  Convergence report;
  report.record(here.value);
  Matrix gradient = tangent(here.gradient());
  Matrix direction = -gradient;
  double step = 1 / direction.norm();
  for (; report.iterations < options.max_steps; ++report.iterations) {
    InterruptScope::poll();
    report.converged = gradient.norm() < kFlatGradient;
    if (report.converged) break;
    if (inner(gradient, direction) >= 0) direction = -gradient;
    const double slope = inner(gradient, direction);
    step = std::min(step, options.longest_step / direction.norm());
    Matrix next;
    Evaluation there{};
    int halvings = 0;
    for (; halvings < kMostTrials; ++halvings, step /= 2) {
      next = point + step * direction;
      if (options.orthonormal) next = retracted(next);
      there = objective(next);
      if (there.value <= here.value + 0.5 * step * slope) break;
    }
    report.converged = !(there.value < here.value);
    if (report.converged) break;
    // One halving means that the step was about right; otherwise the next search starts farther.
    if (halvings != 1) step *= 2;

    point = std::move(next);
    here = std::move(there);
    report.record(here.value);
    Matrix new_gradient = tangent(here.gradient());
    const Matrix change = new_gradient - tangent(gradient);
    direction = tangent(direction);
    const double beta = inner(new_gradient, change) / inner(change, direction);
    direction = (std::isfinite(beta) ? std::max(beta, 0.0) : 0) * direction - new_gradient;
    gradient = std::move(new_gradient);
  }
  return report;
}

}  // namespace riemetric
