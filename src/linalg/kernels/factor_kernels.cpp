#include "linalg/kernels/factor_kernels.hpp"

#include "linalg/kernels/householder.hpp"
#include "linalg/kernels/lane_transfer.hpp"
#include "linalg/kernels/lane_triangular.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

/// Rounding can let a singular matrix through the factorisation. Solving L x = ±√diag A, with the
/// signs that make x grow, shows it whatever the units of the channels.
Mask is_clearly_definite(const Vec* a, const Vec* l, int n, Vec* x) {
  Mask clear = ~Mask{};
  for (int i = 0; i < n; ++i) {
    const Vec* row = l + padded_row(i);
    const Vec known = -dot(row, x, i);
    const Vec diagonal = a[triangle(i) + i];
    x[i] = (known + with_sign(sqrt(diagonal), known)) * (1.0 / row[i]);
    clear &= (abs(x[i]) < 1e5) & (diagonal > 1e-250);
  }
  return clear;
}

}  // namespace
}  // namespace RIEMETRIC_SET

using namespace RIEMETRIC_SET;

template <InstructionSet>
void cholesky_kernel(const double* matrices, const FactorGroups& factors, bool* done) {
  const std::ptrdiff_t n = factors.order;
  const Buffer a(triangle(n));
  const Buffer work(n);
  Vec* l = reinterpret_cast<Vec*>(factors.data);
  for (std::ptrdiff_t first = 0; first < factors.count; first += kLanes, l += padded_row(n)) {
    const Mask symmetric = load_symmetric({matrices, n * n, first, factors.count}, n, a);
    cholesky(a, n, l);
    store_flags(symmetric & is_clearly_definite(a, l, n, work), {done, 1, first, factors.count});
  }
}

template <InstructionSet>
void inverse_kernel(const FactorGroups& factors, bool whole, double* result) {
  const std::ptrdiff_t n = factors.order;
  const LaneMatrix w(n);
  const Buffer a(triangle(n));
  const Vec* l = reinterpret_cast<Vec*>(factors.data);
  for (std::ptrdiff_t first = 0; first < factors.count; first += kLanes, l += padded_row(n)) {
    invert_factor(l, n, w);
    const LaneGroup<double> targets(result, n * n, first, factors.count);
    if (!whole) {
      for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) targets.set(i * n + j, j <= i ? w[i][j] : Vec{});
      }
      continue;
    }
    for (int j = 0; j < n; j += 4) {
      for (int i = j; i < n; i += 2) {
        Tile tile;
        tile.add(
            i, n, [&](int r, int k) { return w[k][i + r]; },
            [&](int k, int c) { return w[k][j + c]; });
        tile.store_lower(a, n, i, j);
      }
    }
    store_symmetric(a, n, targets);
  }
}

template void cholesky_kernel<kSet>(const double*, const FactorGroups&, bool*);
template void inverse_kernel<kSet>(const FactorGroups&, bool, double*);

}  // namespace riemetric
