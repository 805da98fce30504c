// Shortens long frames, such as a network's local features, before their sets are described.
#pragma once

#include <vector>

#include "riemetric/descriptors/frame_set.hpp"

namespace riemetric {

/// The leading eigenvectors of the frames' second moment, with each set weighted alike, as rows.
/// The mean is not removed, since the descriptors use it.
Matrix fit_frame_projection(FrameSets sets, Index dimension);

std::vector<Matrix> project_frames(const MatrixView& axes, FrameSets sets);

}  // namespace riemetric
