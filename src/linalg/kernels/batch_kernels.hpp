#pragma once

#include <cstddef>

#include "riemetric/core/instruction_set.hpp"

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

}  // namespace riemetric
