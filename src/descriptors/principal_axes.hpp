#pragma once

#include <vector>

#include "riemetric/descriptors/frame_set.hpp"
#include "riemetric/linalg/decompositions.hpp"

namespace riemetric {

/// Sets that are described together, so that their small eigenproblems fill the lanes.
inline constexpr Index kSetsPerTask = 8;

/// A set X by the smaller of XᵀX and X Xᵀ. Only the second needs the frames as well.
struct SetMoments {
  Matrix gram;
  Matrix frames;
  Vector mean;  ///< What was subtracted from each frame, if they were centred.
};

/// Each value first becomes sign(x)·|x|^power. A long set is read a block at a time.
SetMoments moments_of(FrameSets sets, Index set, bool center, double power = 1);

/// For each X, the largest eigenvalues of XᵀX, descending, and their orthonormal eigenvectors.
/// It keeps at most `most`, and none that is zero to working precision.
std::vector<Eigensystem> principal_axes(std::vector<SetMoments> sets, Index most);

/// How many of the descending variances it takes to keep that share of their sum.
Index count_for_energy(const Vector& variances, double energy);

struct MeanAndAxes {
  Vector mean;
  Matrix axes;
};

/// The fewest principal axes about the mean that keep `energy` of the variance.
MeanAndAxes mean_and_axes(const Matrix& frames, double energy);

}  // namespace riemetric
