#include "riemetric/descriptors/frame_set.hpp"

#include <cmath>
#include <string>

#include "riemetric/core/error.hpp"
#include "riemetric/core/features.hpp"

namespace riemetric {

Matrix FrameSet::matrix() const {
  return std::visit(
      [&]<class Scalar>(const Scalar* values) -> Matrix {
        const auto frames = Eigen::Map<const Table<Scalar>>(values, count, features);
        if constexpr (std::is_integral_v<Scalar>) return frames.template cast<double>() / 255;
        return frames.template cast<double>();
      },
      data);
}

FrameSet FrameSet::part(Index first, Index length) const {
  return std::visit(
      [&](const auto* values) {
        return FrameSet{values + first * features, length, features, shape};
      },
      data);
}

Index common_feature_count(FrameSets sets, Index least_frames) {
  if (sets.empty() || sets[0].features == 0) fail("there are no sets, or no features; give some");
  for (Index i = 0; i < std::ssize(sets); ++i) {
    if (sets[i].features != sets[0].features) {
      fail("set ", i, " has ", sets[i].features, " features, but set 0 has ", sets[0].features,
           "; bring all frames to one size");
    }
    if (sets[i].count < least_frames) {
      fail("set ", i, " has ", sets[i].count, " frame(s), but at least ", least_frames,
           " are needed; add frames or remove the set");
    }
  }
  return sets[0].features;
}

void require_same_features(FrameSets queries, FrameSets gallery) {
  if (common_feature_count(queries, 1) != common_feature_count(gallery, 1)) {
    fail("the sets have ", queries[0].features, " features on one side and ", gallery[0].features,
         " on the other; use one frame size");
  }
}

Matrix finite_frames(FrameSets sets, Index i) {
  Matrix frames = sets[i].matrix();
  require_finite_rows(frames, "set " + std::to_string(i) + ", frame");
  return frames;
}

Vector set_magnitudes(FrameSets sets) {
  constexpr Index kFramesSampled = 4;
  return Vector::NullaryExpr(std::ssize(sets), [&](Index i) {
    const Index frames = std::min(sets[i].count, kFramesSampled);
    double square = 0;
    for (Index k = 0; k < frames; ++k)
      square += sets[i].part(k * sets[i].count / frames, 1).matrix().squaredNorm();
    return square > 0 && std::isfinite(square) ? std::sqrt(square / frames / sets[i].features) : 0;
  });
}

}  // namespace riemetric
