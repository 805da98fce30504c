#pragma once

#include <functional>

#include "riemetric/geometry/spd.hpp"

namespace riemetric {

/// An objective at M = L Lᵀ, and its steepest descent T along the curves L exp(T) Lᵀ.
struct Slope {
  double value;
  Matrix descent;
  /// Estimates the second derivative along traceless directions. It sets only the first step.
  double curvature = 1;
};

/// Minimises a geodesically convex function, which `slope_at` evaluates from L, by L-BFGS with
/// parallel transport. With `exact_scale`, the function has curvature 1 along M's own direction,
/// and that part is solved at once.
MeanSummary descend(const std::function<Slope(const Matrix&)>& slope_at, const MeanOptions& options,
                    bool exact_scale);

}  // namespace riemetric
