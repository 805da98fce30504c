// Other views of the frames of a set. Each takes and returns one frame per row.
#pragma once

#include <vector>

#include "riemetric/core/groups.hpp"
#include "riemetric/descriptors/frame_set.hpp"

namespace riemetric {

/// Grey frames of height × width, each pixel the mean of the area that it covers.
Matrix grey_thumbnails(const Matrix& frames, FrameShape shape, Index height, Index width);

/// Histograms of 9 gradient orientations in 5×5 cells of grey frames. Each frame's histograms sum
/// to 1 before their square root is taken, so contrast does not matter.
Matrix orientation_histograms(const Matrix& frames, Index height, Index width);

/// The square root of a 6×6×6 histogram of RGB frames with values in [0, 1].
Matrix color_histograms(const Matrix& frames);

inline constexpr Index kNeighborsPerFeature = 4;

/// For each feature, the kNeighborsPerFeature others that correlate with it most over all frames.
/// In flattened images these are the pixels beside it.
Indices correlated_neighbors(const std::vector<Matrix>& sets);

/// The square root of each feature's root-mean-square difference from its neighbours.
Matrix local_contrasts(const Matrix& frames, const Indices& neighbors);

}  // namespace riemetric
