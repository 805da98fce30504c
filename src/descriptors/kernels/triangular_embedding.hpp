// The embeddings of a Gaussian by B = [[U, μ], [0, 1]], where Σ = U Uᵀ and U is upper triangular.
// They work on the lower triangle Bᵀ, which starts out as Σ above the row (μ, 1).
#pragma once

#include "linalg/kernels/householder.hpp"

namespace riemetric::RIEMETRIC_SET {

/// log σₖ for every k, then μₖ log σₖ / (σₖ − 1): log B for a diagonal Σ.
inline Mask diagonal_log(const Vec* a, int d, Vec scale, Vec* target, std::ptrdiff_t stride) {
  Mask done = ~Mask{};
  for (int k = 0; k < d; ++k) {
    const Vec sigma = sqrt(a[triangle(k) + k]);
    Vec logarithm{};
    for (int lane = 0; lane < kLanes; ++lane) logarithm[lane] = __builtin_log(sigma[lane]);
    target[k * stride] = scale * logarithm;
    target[(d + k) * stride] =
        scale * a[triangle(d) + k] * (sigma == 1 ? splat(1) : logarithm / (sigma - 1));
    done &= sigma > 0;
  }
  return done;
}

/// Replaces Σ by Uᵀ: Cholesky's factorisation from the last row upwards.
inline Mask to_triangular_factor(Vec* a, int d) {
  Mask done = ~Mask{};
  for (int i = d - 1; i >= 0; --i) {
    Vec* row = a + triangle(i);
    done &= row[i] > 0;
    const Vec inverse = 1.0 / sqrt(row[i]);
    for (int j = 0; j <= i; ++j) row[j] *= inverse;
    for (int k = 0; k < i; ++k) {
      for (int j = 0; j <= k; ++j) a[triangle(k) + j] -= row[k] * row[j];
    }
  }
  return done;
}

/// A ← A Aᵀ for a lower triangular A.
inline void times_own_transpose(Vec* a, int n) {
  for (int i = n - 1; i >= 0; --i) {
    for (int j = i; j >= 0; --j) a[triangle(i) + j] = dot(a + triangle(i), a + triangle(j), j + 1);
  }
}

/// The logarithm of a lower triangular matrix with a positive diagonal, as 2ᵏ log(I + X) after k
/// square roots. It destroys `a`.
inline void triangular_log(Vec* a, int n, Vec* result, Vec* spare) {
  constexpr int kRoots = 9;
  constexpr int kTerms = 7;
  for (int root = 0; root < kRoots; ++root) {
    for (int i = 0; i < n; ++i) {
      Vec* row = a + triangle(i);
      row[i] = sqrt(row[i]);
      for (int j = i - 1; j >= 0; --j) {
        const Vec* earlier = a + triangle(j);
        const Vec entry = row[j] /= row[i] + earlier[j];
        for (int k = 0; k < j; ++k) row[k] -= entry * earlier[k];
      }
    }
  }
  for (int i = 0; i < n; ++i) a[triangle(i) + i] -= 1;
  // Horner's rule: R ← X (2ᵏ/term − R).
  for (int entry = 0; entry < triangle(n); ++entry) result[entry] = Vec{};
  for (int term = kTerms; term >= 1; --term) {
    for (int i = 0; i < n; ++i) {
      const Vec* x = a + triangle(i);
      Vec* row = spare + triangle(i);
      for (int j = 0; j <= i; ++j) row[j] = x[j] * splat(1.0 * (1 << kRoots) / term);
      for (int k = 0; k <= i; ++k) {
        for (int j = 0; j <= k; ++j) row[j] -= x[k] * result[triangle(k) + j];
      }
    }
    for (int entry = 0; entry < triangle(n); ++entry) result[entry] = spare[entry];
  }
}

}  // namespace riemetric::RIEMETRIC_SET
