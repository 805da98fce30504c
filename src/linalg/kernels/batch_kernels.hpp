#pragma once

#include <cstddef>

#include "riemetric/core/instruction_set.hpp"
#include "riemetric/linalg/spectral_map.hpp"

namespace riemetric {

/// Dense symmetric matrices in and out, both (count, order, order). A kernel leaves done[i] false
/// for a matrix that it cannot vouch for; LAPACK then computes it or explains what is wrong.
struct SymmetricBatchJob {
  const double* input;
  double* output;
  bool* done;
  std::ptrdiff_t count;
  int order;
};

template <InstructionSet>
void log_kernel(const SymmetricBatchJob& job);

/// Only checks that each matrix is finite and symmetric.
template <InstructionSet>
void symmetry_kernel(const SymmetricBatchJob& job);

template <InstructionSet>
void exp_kernel(const SymmetricBatchJob& job);

/// The logarithm or exponential of one tridiagonal matrix, to the lower triangle of a dense one.
struct TridiagonalJob {
  bool is_log;
  const double* diagonal;
  const double* below;
  int order;
  double* result;
};

/// Returns how far from the diagonal the result reaches, or −1 if the spectrum is unsuitable.
template <InstructionSet>
int tridiagonal_kernel(const TridiagonalJob& job);

/// Any other function, from an eigendecomposition.
template <InstructionSet>
void spectral_kernel(const SymmetricBatchJob& job, SpectralMap map);

/// Writes eigenvectors as the rows of the output, and their eigenvalues, in no order, to `values`.
/// Without an output, it finds the eigenvalues alone.
template <InstructionSet>
void eigen_kernel(const SymmetricBatchJob& job, double* values);

}  // namespace riemetric
