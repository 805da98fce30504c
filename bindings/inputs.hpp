// Lists of arrays as images and as sets of frames.
#pragma once

#include "casters.hpp"
#include "riemetric/descriptors/frame_set.hpp"
#include "riemetric/descriptors/image.hpp"
#include "riemetric/geometry/manifold_batch.hpp"
#include "riemetric/geometry/spd.hpp"

RIEMETRIC_CHOICE(MetricKind, "metric")
RIEMETRIC_CHOICE(Manifold, "manifold")
RIEMETRIC_CHOICE(PointMap, "map")

namespace riemetric::bindings {

using Pixels = Array<const std::uint8_t, 3>;

/// (frames, features) or (frames, height, width, channels), as uint8, float32 or float64.
using Frames = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

inline ImageView view_of(const Pixels& pixels) {
  const std::int64_t* shape = pixels.shape_ptr();
  return {pixels.data(), shape[0], shape[1], shape[2]};
}

inline FrameSet view_of(const Frames& frames) {
  const std::int64_t* shape = frames.shape_ptr();
  FrameSet set{static_cast<const double*>(frames.data()), shape[0], shape[1], {}};
  if (frames.dtype() == nb::dtype<float>()) set.data = static_cast<const float*>(frames.data());
  if (frames.itemsize() == 1) set.data = static_cast<const std::uint8_t*>(frames.data());
  if (frames.ndim() == 4) {
    set.shape = {shape[1], shape[2], shape[3]};
    set.features *= shape[2] * shape[3];
  }
  return set;
}

template <class Input>
auto views_of(const std::vector<Input>& arrays) {
  std::vector<decltype(view_of(arrays[0]))> views;
  views.reserve(arrays.size());
  for (const Input& array : arrays) views.push_back(view_of(array));
  return views;
}

}  // namespace riemetric::bindings
