#pragma once

#include <cmath>
#include <functional>

#include "riemetric/core/matrix.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

/// How an iterative method ended.
struct Convergence {
  Vector history;  ///< The objective, or the method's stated measure, before and after each step.
  Index iterations = 0;
  bool converged = false;  ///< False if it stopped at its limit of iterations.

  void record(double value) {
    history.conservativeResize(history.size() + 1);
    history[history.size() - 1] = value;
  }

  static constexpr auto fields() {
    using Self = Convergence;
    return std::tuple{field("history", &Self::history), field("iterations", &Self::iterations),
                      field("converged", &Self::converged)};
  }
};

/// A value with a way to its gradient, which is computed only at accepted points.
struct Evaluation {
  double value;
  std::function<Matrix()> gradient;
};

struct SearchOptions {
  Index max_steps = 50;
  /// Keeps the rows orthonormal and searches over their span, on the Grassmann manifold.
  bool orthonormal = false;
  double longest_step = HUGE_VAL;
};

/// Riemannian conjugate gradient with Hestenes-Stiefel directions and a backtracking line search.
/// It improves `point` in place.
Convergence conjugate_gradient(const std::function<Evaluation(const Matrix&)>& objective,
                               Matrix& point, const SearchOptions& options);

}  // namespace riemetric
