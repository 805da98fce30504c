// exp T for one symmetric tridiagonal matrix per lane. Taylor's series about the bottom of the
// spectrum has no cancellation, and its k-th term has only k diagonals on each side.
#pragma once

#include "linalg/kernels/householder.hpp"

namespace riemetric::RIEMETRIC_SET {

struct ExpOutcome {
  Mask done;  ///< False where the spectrum is too wide, or the result would overflow.
  int reach;  ///< Entries farther than this from the diagonal are zero.
};

/// Writes the lower triangle `f`, with `spare` as a second one to work in. Overwrites t.w and t.p.
inline ExpOutcome tridiagonal_exp(const Tridiagonal& t, int n, Vec* f, Vec* spare) {
  Vec bottom = splat(__builtin_huge_val());
  Vec top = -bottom;
  Vec corner = -bottom;  // The largest eigenvalue is at least this.
  t.below[n - 1] = Vec{};
  for (int i = 0; i < n; ++i) {
    const Vec radius = abs(t.below[i]) + (i > 0 ? abs(t.below[i - 1]) : Vec{});
    bottom = min(bottom, t.diagonal[i] - radius);
    top = max(top, t.diagonal[i] + radius);
    corner = max(corner, t.diagonal[i]);
  }
  const Mask done = (top - bottom < 60) & (abs(bottom) < 600);
  const Vec width = done ? top - bottom : Vec{};
  Vec scale{};
  Vec term{};
  for (int lane = 0; lane < kLanes; ++lane) {
    scale[lane] = __builtin_exp(bottom[lane]);
    term[lane] = done[lane] != 0 ? __builtin_exp(bottom[lane] - corner[lane]) : 0;
  }
  // Each lane stops at its own degree, so that its result does not depend on its neighbours.
  int most = 0;
  Vec degree{};
  for (Mask growing = done; any(growing); growing &= (term > 1e-17) | (width > splat(most))) {
    term *= width * (1.0 / ++most);
    degree = growing ? splat(most) : degree;
  }

  // Horner's rule: F ← e^bottom·I + (T − bottom·I) F / k.
  Vec* old = most % 2 == 0 ? f : spare;
  Vec* next = most % 2 == 0 ? spare : f;
  for (std::ptrdiff_t entry = 0; entry < triangle(n); ++entry) f[entry] = spare[entry] = Vec{};
  for (int i = 0; i < n; ++i) {
    t.w[i] = t.diagonal[i] - bottom;
    old[triangle(i) + i] = scale;
  }
  for (int k = most; k >= 1; --k) {
    const Vec weight = degree >= splat(k) ? splat(1.0 / k) : Vec{};
    const int reach = most - k + 1;
    Vec above{};
    for (int i = 0; i < n; ++i) {
      const Vec centre = weight * t.w[i], below = weight * t.below[i];
      const Vec* row = old + triangle(i);
      const Vec* upper = row - i;
      const Vec* lower = i + 1 < n ? row + i + 1 : row;
      Vec* __restrict target = next + triangle(i);
      for (int j = i > reach ? i - reach : 0; j < i; ++j) {
        target[j] = above * upper[j] + centre * row[j] + below * lower[j];
      }
      target[i] = scale + above * row[i > 0 ? i - 1 : 0] + centre * row[i] + below * lower[i];
      above = below;
    }
    Vec* const written = next;
    next = old;
    old = written;
  }
  return {done, most};
}

}  // namespace riemetric::RIEMETRIC_SET
