// Checks one dense matrix at a time, a square tile against its mirror tile.
#pragma once

#include <utility>

#include "core/simd.hpp"
#include "linalg/tolerances.hpp"

namespace riemetric::RIEMETRIC_SET {

/// Interleaving the two halves of the rows, log₂ kLanes times, transposes them.
template <int... kLane>
RIEMETRIC_INLINE void transpose(Vec (&rows)[kLanes], std::integer_sequence<int, kLane...>) {
  constexpr int kHalf = kLanes / 2;
  for (int width = 1; width < kLanes; width *= 2) {
    const Vec old[] = {rows[kLane]...};
    for (int i = 0; i < kHalf; ++i) {
      rows[2 * i] =
          __builtin_shufflevector(old[i], old[i + kHalf], (kLane / 2 + kLane % 2 * kLanes)...);
      rows[2 * i + 1] = __builtin_shufflevector(old[i], old[i + kHalf],
                                                (kHalf + kLane / 2 + kLane % 2 * kLanes)...);
    }
  }
}

/// True only if the matrix is finite and symmetric. It measures against the diagonal, which holds
/// the largest entry of a semidefinite matrix, and may decline others. n is at least kLanes.
RIEMETRIC_INLINE bool is_plainly_symmetric(const double* a, std::ptrdiff_t n) {
  // As integers, magnitudes keep their order, and NaN is above them all.
  Mask skew{};
  for (std::ptrdiff_t top = 0; top < n; top += kLanes) {
    const std::ptrdiff_t i = top + kLanes < n ? top : n - kLanes;
    for (std::ptrdiff_t left = 0; left <= top; left += kLanes) {
      const std::ptrdiff_t j = left < i ? left : i;
      Vec tile[kLanes];
      for (int r = 0; r < kLanes; ++r) tile[r] = load(a + (j + r) * n + i);
      transpose(tile, std::make_integer_sequence<int, kLanes>());
      for (int r = 0; r < kLanes; ++r) {
        const auto gap = __builtin_bit_cast(Mask, abs(tile[r] - load(a + (i + r) * n + j)));
        skew = gap > skew ? gap : skew;
      }
    }
  }
  double size = 0;
  for (std::ptrdiff_t i = 0; i < n; ++i) size = a[i * n + i] > size ? a[i * n + i] : size;
  return !any(~(__builtin_bit_cast(Vec, skew) <= kSymmetryTolerance * size));
}

}  // namespace riemetric::RIEMETRIC_SET
