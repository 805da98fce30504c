// Lists of arrays as images and as sets of frames, and lists of file names.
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

/// Names in the file system's encoding, which need not be UTF-8.
struct ByteStrings {
  std::vector<std::string> items;
};

}  // namespace riemetric::bindings

template <>
struct nanobind::detail::type_caster<riemetric::bindings::ByteStrings> {
  NB_TYPE_CASTER(rb::ByteStrings, const_name("list[str]"))

  bool from_python(handle object, std::uint32_t, cleanup_list*) noexcept {
    if (!isinstance<list>(object)) return false;
    for (const handle name : borrow<list>(object)) {
      const auto encoded = steal<bytes>(PyUnicode_EncodeFSDefault(name.ptr()));
      if (!encoded.is_valid()) {
        PyErr_Clear();
        return false;
      }
      value.items.emplace_back(encoded.c_str(), encoded.size());
    }
    return true;
  }

  static handle from_cpp(const rb::ByteStrings& names, rv_policy, cleanup_list*) {
    list texts;
    for (const std::string& name : names.items)
      texts.append(steal(PyUnicode_DecodeFSDefaultAndSize(name.data(), std::ssize(name))));
    return texts.release();
  }
};
