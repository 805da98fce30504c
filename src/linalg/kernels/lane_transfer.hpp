// Moves dense row-major matrices into and out of the lanes.
#pragma once

#include "core/simd.hpp"
#include "linalg/tolerances.hpp"

namespace riemetric::RIEMETRIC_SET {

/// The items of a batch that fill the lanes. Spare lanes repeat the last item.
template <class Scalar>
struct LaneGroup {
  RIEMETRIC_INLINE LaneGroup(Scalar* data, std::ptrdiff_t stride, std::ptrdiff_t first,
                             std::ptrdiff_t count) {
    for (int lane = 0; lane < kLanes; ++lane) {
      item[lane] = data + (first + lane < count ? first + lane : count - 1) * stride;
    }
  }

  [[nodiscard]] RIEMETRIC_INLINE Vec get(std::ptrdiff_t offset) const {
    Vec v;
    for (int lane = 0; lane < kLanes; ++lane) v[lane] = item[lane][offset];
    return v;
  }

  RIEMETRIC_INLINE void set(std::ptrdiff_t offset, Vec v) const {
    for (int lane = 0; lane < kLanes; ++lane) item[lane][offset] = v[lane];
  }

  Scalar* item[kLanes];
};

/// Fills the lower triangle `a` with (A + Aᵀ)/2. Returns the lanes that are finite and symmetric.
RIEMETRIC_INLINE Mask load_symmetric(const LaneGroup<const double>& group, std::ptrdiff_t n,
                                     Vec* a) {
  Vec size{};
  Vec skew{};
  Vec poison{};
  for (std::ptrdiff_t i = 0; i < n; ++i) {
    Vec row_sum{};
    for (std::ptrdiff_t j = 0; j < i; ++j) {
      const Vec lower = group.get(i * n + j);
      const Vec upper = group.get(j * n + i);
      const Vec mean = 0.5 * (lower + upper);
      skew = max(skew, abs(lower - upper));
      size = max(size, abs(mean));
      row_sum += mean;
      *a++ = mean;
    }
    const Vec diagonal = group.get(i * n + i);
    size = max(size, abs(diagonal));
    poison += 0.0 * (row_sum + diagonal);
    *a++ = diagonal;
  }
  return skew + poison <= kSymmetryTolerance * size;
}

RIEMETRIC_INLINE void store_symmetric(const Vec* a, std::ptrdiff_t n,
                                      const LaneGroup<double>& group) {
  for (std::ptrdiff_t i = 0; i < n; ++i) {
    for (std::ptrdiff_t j = 0; j <= i; ++j) group.set(i * n + j, a[triangle(i) + j]);
    for (std::ptrdiff_t j = i + 1; j < n; ++j) group.set(i * n + j, a[triangle(j) + i]);
  }
}

RIEMETRIC_INLINE void store_flags(Mask mask, const LaneGroup<bool>& group) {
  for (int lane = 0; lane < kLanes; ++lane) *group.item[lane] = mask[lane] != 0;
}

}  // namespace riemetric::RIEMETRIC_SET
