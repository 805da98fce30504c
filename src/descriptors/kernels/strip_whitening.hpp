#pragma once

#include <cstddef>

#include "riemetric/core/instruction_set.hpp"

namespace riemetric {

/// Turns the factor L of each strip into the half-vector of log(W L Lᵀ Wᵀ), less its trace.
struct StripWhiteningJob {
  /// One colour space of one image, in place. Entry k of strip s is at k·strips + s, and runs
  /// through the lower triangle of L column by column.
  double* strips;
  std::ptrdiff_t rows;  ///< Of such blocks, one after another.
  int count;
  int order;
  const double* whiteners;  ///< (count, order, order), lower triangular.
};

/// Returns the first row with a matrix that has no logarithm, or −1.
template <InstructionSet>
std::ptrdiff_t strip_whitening_kernel(const StripWhiteningJob& job);

}  // namespace riemetric
