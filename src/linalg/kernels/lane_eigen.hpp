#pragma once

#include "linalg/kernels/householder.hpp"
#include "riemetric/linalg/spectral_map.hpp"

namespace riemetric::RIEMETRIC_SET {

/// The eigendecomposition of one symmetric matrix per lane: Householder reduction, then QL sweeps
/// in which each lane has its own shift. Matrices are lower triangles stored row by row.
class LaneEigen {
 public:
  explicit LaneEigen(int order);

  /// Leaves reflectors in `a`. Returns the lanes that converged and whose scale is safe.
  Mask decompose(Vec* a, bool with_vectors = true) const;

  /// The eigenvalues, in no order.
  [[nodiscard]] Vec* values() const { return values_; }

  /// Eigenvector k as row k of a full matrix, after `decompose(a)`.
  void write_vectors(const Vec* a, Vec* vectors) const;

  /// Writes f(A) and destroys A. Returns the lanes that succeeded.
  Mask apply(SpectralMap map, Vec* a, Vec* result) const;

 private:
  static constexpr int kHeldSweeps = 16;

  void ql_sweep(int first, Vec* rotations) const;
  void rotate(const int* firsts, int sweeps) const;

  int n_;
  int padded_;  ///< The order, rounded up to the four rows that are rotated together.
  Buffer work_;
  Tridiagonal t_;
  Buffer values_;
  Buffer basis_;  ///< T's eigenvectors: entry i of vector k is at (i / 4 · n + k) · 4 + i % 4.
  Buffer rotations_;
};

}  // namespace riemetric::RIEMETRIC_SET
