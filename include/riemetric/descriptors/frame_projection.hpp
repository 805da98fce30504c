// Shortens long frames, such as a network's local features, before their sets are described.
#pragma once

#include <vector>

#include "riemetric/core/record.hpp"
#include "riemetric/descriptors/frame_set.hpp"

namespace riemetric {

struct FrameProjection {
  Matrix axes;  ///< (dimension, features)

  static constexpr std::string_view kType = "FrameProjection";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = FrameProjection;
    return std::tuple{field("axes", &Self::axes)};
  }
  void validate() const;
};

/// The leading eigenvectors of the frames' second moment, with each set weighted alike, as rows.
/// The mean is not removed, since the descriptors use it.
Matrix fit_frame_projection(FrameSets sets, Index dimension);

std::vector<Matrix> project_frames(const MatrixView& axes, FrameSets sets);

}  // namespace riemetric
