// Householder reduction A = Q T Qᵀ of one symmetric matrix per lane, and the way back.
// Matrices are lower triangles stored row by row (see `triangle`).
#pragma once

#include "core/simd.hpp"

namespace riemetric::RIEMETRIC_SET {

/// T, and the working vectors of the reduction. Reflector m is I − tau[m]·v vᵀ on the first m
/// coordinates, and its v replaces row m of A.
struct Tridiagonal {
  static constexpr int kVectors = 5;

  RIEMETRIC_INLINE Tridiagonal(Vec* memory, std::ptrdiff_t n)
      : diagonal(memory),
        below(memory + n),
        tau(memory + 2 * n),
        w(memory + 3 * n),
        p(memory + 4 * n) {}

  Vec* diagonal;
  Vec* below;  ///< below[i] = T(i + 1, i)
  Vec* tau;
  Vec* w;
  Vec* p;
};

/// One pass over the leading m rows: A −= v wᵀ + w vᵀ if kUpdate, then p = A u if kMultiply.
/// Joining one reflector's update to the next one's product halves the memory traffic.
template <bool kUpdate, bool kMultiply>
RIEMETRIC_INLINE void sweep(Vec* __restrict a, int m, const Vec* __restrict v,
                            const Vec* __restrict w, const Vec* __restrict u, Vec* __restrict p) {
  const auto entry = [&](Vec* row, int j, Vec vi, Vec wi) __attribute__((always_inline)) {
    if constexpr (kUpdate) row[j] = row[j] - vi * w[j] - wi * v[j];
    return row[j];
  };
  const int first = m % 2;
  if (first == 1) {
    const Vec corner = kUpdate ? entry(a, 0, v[0], w[0]) : a[0];
    if constexpr (kMultiply) p[0] = corner * u[0];
  }
  for (int i = first; i < m; i += 2) {
    Vec* upper = a + triangle(i);
    Vec* lower = upper + i + 1;
    const Vec v0 = kUpdate ? v[i] : Vec{}, v1 = kUpdate ? v[i + 1] : Vec{};
    const Vec w0 = kUpdate ? w[i] : Vec{}, w1 = kUpdate ? w[i + 1] : Vec{};
    const Vec u0 = kMultiply ? u[i] : Vec{}, u1 = kMultiply ? u[i + 1] : Vec{};
    const Vec between = entry(lower, i, v1, w1);
    Vec p0 = entry(upper, i, v0, w0) * u0 + between * u1;
    Vec p1 = entry(lower, i + 1, v1, w1) * u1 + between * u0;
    for (int j = 0; j < i; ++j) {
      const Vec x0 = entry(upper, j, v0, w0);
      const Vec x1 = entry(lower, j, v1, w1);
      if constexpr (kMultiply) {
        p0 += x0 * u[j];
        p1 += x1 * u[j];
        p[j] = p[j] + x0 * u0 + x1 * u1;
      }
    }
    if constexpr (kMultiply) {
      p[i] = p0;
      p[i + 1] = p1;
    }
  }
}

RIEMETRIC_INLINE Vec dot(const Vec* x, const Vec* y, int count) {
  Vec even = count % 2 == 1 ? x[0] * y[0] : Vec{};
  Vec odd{};
  for (int j = count % 2; j < count; j += 2) {
    even += x[j] * y[j];
    odd += x[j + 1] * y[j + 1];
  }
  return even + odd;
}

/// ‖A‖² of a symmetric matrix.
RIEMETRIC_INLINE Vec squared_frobenius(const Vec* a, int n) {
  Vec diagonal{};
  for (int i = 0; i < n; ++i) diagonal += a[triangle(i) + i] * a[triangle(i) + i];
  return 2 * dot(a, a, triangle(n)) - diagonal;
}

/// From p = A v, the w for which H A H = A − v wᵀ − w vᵀ.
RIEMETRIC_INLINE void two_sided_vector(const Tridiagonal& t, const Vec* v, int m) {
  const Vec tau = t.tau[m];
  const Vec along = 0.5 * tau * (tau * dot(t.p, v, m));  // tau² alone can overflow.
  for (int j = 0; j < m; ++j) t.w[j] = tau * t.p[j] - along * v[j];
}

/// Turns row m into the reflector that leaves only its entry m − 1.
RIEMETRIC_INLINE void make_reflector(const Tridiagonal& t, Vec* row, int m) {
  // Callers keep the norm of A within kSafeNorm, so a row this small is zero to working precision.
  constexpr Real kNegligibleSquare = kIsFloat64 ? 1e-180 : 1e-30;
  const Vec square = dot(row, row, m);
  const Vec norm = with_sign(sqrt(square), row[m - 1]);
  t.tau[m] = square > kNegligibleSquare ? 1.0 / (square + norm * row[m - 1]) : Vec{};
  t.diagonal[m] = row[m];
  t.below[m - 1] = -norm;
  row[m - 1] += norm;
}

RIEMETRIC_INLINE void update_row(Vec* row, int i, const Vec* v, const Vec* w) {
  const Vec vi = v[i], wi = w[i];
  for (int j = 0; j <= i; ++j) row[j] = row[j] - vi * w[j] - wi * v[j];
}

RIEMETRIC_INLINE void tridiagonalize(Vec* a, int n, const Tridiagonal& t) {
  if (n > 2) {
    make_reflector(t, a + triangle(n - 1), n - 1);
    sweep<false, true>(a, n - 1, nullptr, nullptr, a + triangle(n - 1), t.p);
    for (int m = n - 1; m > 2; --m) {
      const Vec* v = a + triangle(m);
      Vec* next = a + triangle(m - 1);
      two_sided_vector(t, v, m);
      update_row(next, m - 1, v, t.w);
      make_reflector(t, next, m - 1);
      sweep<true, true>(a, m - 1, v, t.w, next, t.p);
    }
    two_sided_vector(t, a + triangle(2), 2);
    sweep<true, false>(a, 2, a + triangle(2), t.w, nullptr, nullptr);
  }
  t.diagonal[0] = a[0];
  if (n > 1) {
    t.below[0] = a[1];
    t.diagonal[1] = a[2];
  }
}

/// Applies the reflector (v, tau) to the first m entries of each of kRows rows.
template <int kRows>
RIEMETRIC_INLINE void reflect_rows(Vec* const (&rows)[kRows], const Vec* __restrict v, Vec tau,
                                   int m) {
  Vec along[kRows];
  for (int r = 0; r < kRows; ++r) along[r] = rows[r][0] * v[0];
  for (int j = 1; j < m; ++j) {
    for (int r = 0; r < kRows; ++r) along[r] += rows[r][j] * v[j];
  }
  for (int r = 0; r < kRows; ++r) along[r] *= tau;
  for (int j = 0; j < m; ++j) {
    for (int r = 0; r < kRows; ++r) rows[r][j] -= along[r] * v[j];
  }
}

/// F ← Q F Qᵀ, for the reflectors that `tridiagonalize` left in `a`.
RIEMETRIC_INLINE void transform_back(Vec* __restrict f, const Vec* __restrict a, int n,
                                     const Tridiagonal& t) {
  if (n <= 2) return;
  // Row i meets reflectors 2..i from one side only, and independently of the other rows.
  const int first_block = 2 + (n - 2) % 4;
  for (int i = 2; i < n; ++i) {
    const int shared = i < first_block ? 1 : i - (i - first_block) % 4;
    if (i == shared) {
      Vec* const rows[] = {f + triangle(i), f + triangle(i + 1), f + triangle(i + 2),
                           f + triangle(i + 3)};
      for (int m = 2; m <= i; ++m) reflect_rows(rows, a + triangle(m), t.tau[m], m);
    }
    for (int m = shared + 1; m <= i; ++m) {
      reflect_rows({f + triangle(i)}, a + triangle(m), t.tau[m], m);
    }
  }
  sweep<false, true>(f, 2, nullptr, nullptr, a + triangle(2), t.p);
  for (int m = 2; m < n - 1; ++m) {
    const Vec* v = a + triangle(m);
    const Vec* next = a + triangle(m + 1);
    const Vec* joining = f + triangle(m);
    two_sided_vector(t, v, m);
    sweep<true, true>(f, m, v, t.w, next, t.p);
    for (int j = 0; j < m; ++j) t.p[j] += joining[j] * next[m];
    t.p[m] = dot(joining, next, m + 1);
  }
  two_sided_vector(t, a + triangle(n - 1), n - 1);
  sweep<true, false>(f, n - 1, a + triangle(n - 1), t.w, nullptr, nullptr);
}

}  // namespace riemetric::RIEMETRIC_SET
