#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "riemetric/core/matrix.hpp"

namespace riemetric {

/// The shape of frames that are images, (height, width, channels). A height of 0 means that they
/// are plain vectors.
struct FrameShape {
  Index height = 0;
  Index width = 0;
  Index channels = 0;

  bool operator==(const FrameShape&) const = default;
};

/// Borrowed frames of one set: (count, features), row-major and contiguous.
struct FrameSet {
  std::variant<const double*, const float*, const std::uint8_t*> data;
  Index count = 0;
  Index features = 0;
  FrameShape shape;

  /// The frames as float64. 8-bit values are divided by 255.
  [[nodiscard]] Matrix matrix() const;
  [[nodiscard]] FrameSet part(Index first, Index length) const;
};

using FrameSets = std::span<const FrameSet>;

/// One frame per row.
inline FrameSet as_frame_set(const Matrix& frames) {
  return {frames.data(), frames.rows(), frames.cols(), {}};
}

/// The feature count of the sets. Throws InputError if there are none, or names the first set that
/// has another count or fewer than `least_frames` frames.
Index common_feature_count(FrameSets sets, Index least_frames);

/// Throws InputError unless both lists of sets have one feature count.
void require_same_features(FrameSets queries, FrameSets gallery);

/// The root mean square of each set, for FeatureScale. Long sets are sampled.
Vector set_magnitudes(FrameSets sets);

/// sets[i].matrix(). Throws InputError naming the set if it holds NaN or infinity.
Matrix finite_frames(FrameSets sets, Index i);

}  // namespace riemetric
