#include "linalg/kernels/lane_eigen.hpp"

#include "linalg/eigenvalue_map.hpp"
#include "linalg/kernels/lane_triangular.hpp"
#include "linalg/tolerances.hpp"

namespace riemetric::RIEMETRIC_SET {

LaneEigen::LaneEigen(int order)
    : n_(order),
      padded_((order + 3) / 4 * 4),
      work_(Tridiagonal::kVectors * order),
      t_(work_, order),
      values_(order),
      basis_(padded_ * order),
      rotations_(2 * kHeldSweeps * order) {}

/// One QL step, T ← L Q where T = Q L, on rows `first` onwards. The shift was subtracted
/// beforehand, so that the step passes through a zero coupling and leaves converged rows alone.
void LaneEigen::ql_sweep(int first, Vec* rotations) const {
  Vec* d = t_.diagonal;
  Vec* e = t_.below;
  Vec pivot = d[n_ - 1];
  Vec cosine = splat(1);
  Vec sine{};
  for (int i = n_ - 2; i >= first; --i) {
    const Vec coupling = cosine * e[i];
    const Vec corner = cosine * pivot;
    const Mask coupled = abs(e[i]) > 1e-100;
    const Vec length = sqrt(pivot * pivot + e[i] * e[i]);
    e[i + 1] = sine * (coupled ? length : pivot);
    cosine = coupled ? pivot / length : splat(1);
    sine = coupled ? e[i] / length : Vec{};
    pivot = cosine * d[i] - sine * coupling;
    d[i + 1] = corner + sine * (cosine * coupling + sine * d[i]);
    rotations[2 * i] = cosine;
    rotations[2 * i + 1] = sine;
  }
  e[first] = sine * pivot;
  d[first] = cosine * pivot;
}

/// Applies the held sweeps to four entries of every vector at a time, which stay in the cache.
void LaneEigen::rotate(const int* firsts, int sweeps) const {
  for (int block = 0; block < padded_; block += 4) {
    Vec* __restrict z = basis_ + block * n_;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      const Vec* __restrict rotations = rotations_ + 2 * sweep * n_;
      const int first = firsts[sweep];
      Vec carried[4];
      for (int r = 0; r < 4; ++r) carried[r] = z[4 * (n_ - 1) + r];
      for (int i = n_ - 2; i >= first; --i) {
        const Vec cosine = rotations[2 * i];
        const Vec sine = rotations[2 * i + 1];
        for (int r = 0; r < 4; ++r) {
          const Vec entry = z[4 * i + r];
          z[4 * (i + 1) + r] = sine * entry + cosine * carried[r];
          carried[r] = cosine * entry - sine * carried[r];
        }
      }
      for (int r = 0; r < 4; ++r) z[4 * first + r] = carried[r];
    }
  }
}

Mask LaneEigen::decompose(Vec* a, bool with_vectors) const {
  const int n = n_;
  Vec* d = t_.diagonal;
  Vec* e = t_.below;
  tridiagonalize(a, n, t_);
  e[n - 1] = Vec{};
  Vec norm{};
  for (int i = 0; i < n; ++i) norm = max(abs(d[i]) + abs(e[i]), norm);
  Mask usable = (norm > 1e-60) & (norm < 1e60);
  if (with_vectors) {
    for (int k = 0; k < padded_ * n; ++k) basis_[k] = Vec{};
    for (int k = 0; k < n; ++k) basis_[(k / 4 * n + k) * 4 + k % 4] = splat(1);
  }

  int converged[kLanes] = {};
  int firsts[kHeldSweeps];
  int held = 0;
  Vec total_shift{};
  for (int sweep = 0;; ++sweep) {
    int first = n;
    Vec top{}, next{}, coupling = splat(1);
    Mask active{};
    for (int lane = 0; lane < kLanes; ++lane) {
      int& l = converged[lane];
      if (l < n && sweep > 30 * n) usable[lane] = 0;
      for (; l < n && (usable[lane] == 0 || __builtin_fabs(e[l][lane]) <= 0x1p-52 * norm[lane]);
           ++l) {
        values_[l][lane] = d[l][lane] + total_shift[lane];
        e[l][lane] = 0;
      }
      if (l == n) continue;
      first = l < first ? l : first;
      top[lane] = d[l][lane];
      next[lane] = d[l + 1][lane];
      coupling[lane] = e[l][lane];
      active[lane] = -1;
    }
    if (with_vectors && (held == kHeldSweeps || first == n)) rotate(firsts, held);
    if (first == n) return usable;
    held %= kHeldSweeps;

    // Wilkinson's shift: the eigenvalue of the leading 2×2 block that is nearer its corner.
    const Vec gap = 0.5 * (next - top);
    const Vec square = coupling * coupling;
    const Vec shift =
        active ? top - square / (gap + with_sign(sqrt(gap * gap + square), gap)) : Vec{};
    total_shift += shift;
    for (int i = first; i < n; ++i) d[i] -= shift;
    ql_sweep(first, rotations_ + 2 * held * n);
    firsts[held++] = first;
  }
}

void LaneEigen::write_vectors(const Vec* a, Vec* vectors) const {
  const int n = n_;
  for (int k = 0; k < n; ++k) {
    for (int i = 0; i < n; ++i) vectors[k * n + i] = basis_[(i / 4 * n + k) * 4 + i % 4];
  }
  int k = 0;
  for (; k + 4 <= n; k += 4) {
    Vec* const rows[] = {vectors + k * n, vectors + (k + 1) * n, vectors + (k + 2) * n,
                         vectors + (k + 3) * n};
    for (int m = 2; m < n; ++m) reflect_rows(rows, a + triangle(m), t_.tau[m], m);
  }
  for (; k < n; ++k) {
    for (int m = 2; m < n; ++m) reflect_rows({vectors + k * n}, a + triangle(m), t_.tau[m], m);
  }
}

Mask LaneEigen::apply(SpectralMap map, Vec* a, Vec* result) const {
  const int n = n_;
  Mask done = decompose(a);
  for (int lane = 0; lane < kLanes; ++lane) {
    double* values = reinterpret_cast<double*>(this->values()) + lane;
    if (map_eigenvalues(map, values, n, kLanes, kLargestLaneCondition) != MapOutcome::done) {
      done[lane] = 0;
    }
  }
  // f(T) = Z f(Λ) Zᵀ, two rows by four columns at a time.
  for (int i = 0; i < n; i += 2) {
    const Vec* rows = basis_ + i / 4 * 4 * n + i % 4;
    for (int j = 0; j <= i; j += 4) {
      const Vec* columns = basis_ + j * n;
      Tile tile;
      tile.add(
          0, n, [&](int r, int k) { return rows[4 * k + r] * values_[k]; },
          [&](int k, int c) { return columns[4 * k + c]; });
      tile.store_lower(result, n, i, j);
    }
  }
  transform_back(result, a, n, t_);
  return done;
}

}  // namespace riemetric::RIEMETRIC_SET
