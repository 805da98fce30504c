#pragma once

#include "riemetric/core/matrix.hpp"

namespace riemetric {

struct HullGap {
  double distance;
  bool converged;
};

/// The distance between the convex hulls of the first `split` points and the rest, from their
/// joint Gram matrix, by the dual of a soft-margin SVM.
HullGap convex_hull_gap(const Matrix& gram, Index split, double penalty);

}  // namespace riemetric
