#pragma once

#include <vector>

#include "riemetric/linalg/decompositions.hpp"

namespace riemetric {

/// Sets that are described together, so that their small eigenproblems fill the lanes.
inline constexpr Index kSetsPerTask = 8;

/// For each X, the largest eigenvalues of XᵀX, descending, and their orthonormal eigenvectors.
/// It keeps at most `most`, and none that is zero to working precision. With fewer rows than
/// columns it solves the smaller problem X Xᵀ.
std::vector<Eigensystem> principal_axes(const std::vector<Matrix>& frames, Index most);

/// How many of the descending variances it takes to keep that share of their sum.
Index count_for_energy(const Vector& variances, double energy);

struct MeanAndAxes {
  Vector mean;
  Matrix axes;
};

/// The fewest principal axes about the mean that keep `energy` of the variance.
MeanAndAxes mean_and_axes(Matrix frames, double energy);

}  // namespace riemetric
