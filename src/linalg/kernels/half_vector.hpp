#pragma once

#include "core/simd.hpp"
#include "linalg/upper_triangle.hpp"

namespace riemetric::RIEMETRIC_SET {

/// Makes a logarithm that of a matrix with determinant 1.
RIEMETRIC_INLINE void remove_trace(Vec* a, int n) {
  Vec trace{};
  for (int i = 0; i < n; ++i) trace += a[triangle(i) + i];
  for (int i = 0; i < n; ++i) a[triangle(i) + i] -= trace * splat(1.0 / n);
}

/// Writes the upper triangle row by row, weighted, to every stride-th vector of `target`.
RIEMETRIC_INLINE void half_vectorize(const Vec* __restrict a, int n, Vec on_diagonal,
                                     Vec off_diagonal, Vec* __restrict target,
                                     std::ptrdiff_t stride) {
  for_each_upper(n, [&](std::ptrdiff_t k, std::ptrdiff_t i, std::ptrdiff_t j) {
    target[k * stride] = a[triangle(j) + i] * (i == j ? on_diagonal : off_diagonal);
  });
}

}  // namespace riemetric::RIEMETRIC_SET
