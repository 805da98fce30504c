// Triangular algebra with one matrix per lane.
#pragma once

#include "core/simd.hpp"
#include "linalg/kernels/factor_kernels.hpp"

namespace riemetric::RIEMETRIC_SET {

RIEMETRIC_INLINE std::ptrdiff_t padded_row(std::ptrdiff_t i) { return RIEMETRIC_PADDED_ROW(i); }

/// A full matrix with room for tiles that overhang it. It starts as zeros.
class LaneMatrix {
 public:
  explicit LaneMatrix(int order) : stride_((order + 3) / 4 * 4 + 1), entries_(stride_ * stride_) {
    __builtin_memset(entries_, 0, stride_ * stride_ * sizeof(Vec));
  }
  RIEMETRIC_INLINE Vec* operator[](std::ptrdiff_t row) const { return entries_ + row * stride_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }

 private:
  std::ptrdiff_t stride_;
  Buffer entries_;
};

/// Two rows by four columns of a product, which is as many sums as the processor has in flight.
struct Tile {
  Vec sums[2][4] = {};

  /// Adds left(r, k)·right(k, c) for k from `first` up to `last`.
  template <class Left, class Right>
  RIEMETRIC_INLINE void add(int first, int last, const Left& left, const Right& right) {
    for (int k = first; k < last; ++k) {
      const auto upper = left(0, k), lower = left(1, k);
      for (int c = 0; c < 4; ++c) {
        const Vec entry = right(k, c);
        sums[0][c] += upper * entry;
        sums[1][c] += lower * entry;
      }
    }
  }

  /// Stores the part on and below the diagonal into a plain triangle, from row i and column j.
  RIEMETRIC_INLINE void store_lower(Vec* a, int n, int i, int j) const {
    for (int r = 0; r < 2; ++r) {
      for (int c = 0; c < 4; ++c) {
        if (i + r < n && j + c <= i + r) a[triangle(i + r) + j + c] = sums[r][c];
      }
    }
  }
};

/// The padded factor of the plain triangle `a`, four columns at a time.
inline void cholesky(const Vec* a, int n, Vec* l) {
  __builtin_memset(l, 0, padded_row(n) * sizeof(Vec));
  const auto row = [&](int i) { return l + padded_row(i < n ? i : n - 1); };
  for (int j = 0; j < n; j += 4) {
    const Vec* columns[] = {row(j), row(j + 1), row(j + 2), row(j + 3)};
    Vec inverse_pivots[4] = {};
    for (int i = j; i < n; i += 2) {
      Vec* rows[] = {row(i), row(i + 1)};
      Tile tile;
      tile.add(
          0, j, [&](int r, int k) { return rows[r][k]; },
          [&](int k, int c) { return columns[c][k]; });
      for (int r = 0; r < 2; ++r) {
        for (int c = 0; c < 4; ++c) {
          if (i + r >= n || j + c > i + r) continue;
          Vec rest = a[triangle(i + r) + j + c] - tile.sums[r][c];
          for (int k = 0; k < c; ++k) rest -= rows[r][j + k] * columns[c][j + k];
          if (j + c == i + r) {
            rows[r][j + c] = sqrt(rest);
            inverse_pivots[c] = 1.0 / rows[r][j + c];
          } else {
            rows[r][j + c] = rest * inverse_pivots[c];
          }
        }
      }
    }
  }
}

/// G = W·L for a padded triangle L. W holds scalars or vectors.
template <class Entry>
RIEMETRIC_INLINE void multiply_by_factor(const Entry* w, std::ptrdiff_t stride, bool w_is_lower,
                                         const Vec* l, int n, const LaneMatrix& g) {
  for (int j = 0; j < n; j += 4) {
    for (int i = w_is_lower ? j : 0; i < n; i += 2) {
      const int last = w_is_lower && i + 2 < n ? i + 2 : n;
      const Entry* rows = w + i * stride;
      Tile tile;
      const Vec* block = l + padded_row(j) + j;
      for (int top = j; top < last; block += 4 * (top + 4), top += 4) {
        tile.add(
            0, last - top < 4 ? last - top : 4,
            [&](int r, int k) { return rows[r * stride + top + k]; },
            [&](int k, int c) { return block[k * (top + 4) + c]; });
      }
      for (int r = 0; r < 2; ++r) {
        for (int c = 0; c < 4; ++c) g[i + r][j + c] = tile.sums[r][c];
      }
    }
  }
}

/// The plain triangle of G Gᵀ.
RIEMETRIC_INLINE void outer_product(const LaneMatrix& g, bool is_lower, int n, Vec* a) {
  const std::ptrdiff_t stride = g.stride();
  for (int j = 0; j < n; j += 4) {
    const Vec* columns = g[j];
    for (int i = j; i < n; i += 2) {
      const Vec* rows = g[i];
      Tile tile;
      tile.add(
          0, is_lower && j + 4 < n ? j + 4 : n, [&](int r, int k) { return rows[r * stride + k]; },
          [&](int k, int c) { return columns[c * stride + k]; });
      tile.store_lower(a, n, i, j);
    }
  }
}

/// W = L⁻¹, by forward substitution on two rows at a time.
RIEMETRIC_INLINE void invert_factor(const Vec* l, int n, const LaneMatrix& w) {
  for (int i = 0; i < n; i += 2) {
    const Vec* rows[] = {l + padded_row(i), l + padded_row(i + 1 < n ? i + 1 : i)};
    const Vec upper = 1.0 / rows[0][i];
    const Vec lower = i + 1 < n ? 1.0 / rows[1][i + 1] : Vec{};
    for (int j = 0; j <= i; j += 4) {
      Tile tile;
      tile.add(
          j, i, [&](int r, int k) { return rows[r][k]; },
          [&](int k, int c) { return w[k][j + c]; });
      for (int c = 0; c < 4; ++c) {
        w[i][j + c] = j + c == i ? upper : -tile.sums[0][c] * upper;
        w[i + 1][j + c] =
            j + c == i + 1 ? lower : -(tile.sums[1][c] + rows[1][i] * w[i][j + c]) * lower;
      }
    }
  }
}

}  // namespace riemetric::RIEMETRIC_SET
