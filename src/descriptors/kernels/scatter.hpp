#pragma once

#include <cstddef>

#include "riemetric/core/instruction_set.hpp"

namespace riemetric {

/// Writes Σₜ xₜ xₜᵀ of a centred signal (channels, times) to the lower triangle of `scatter`.
/// Returns Σₜ ‖xₜ‖⁴.
template <InstructionSet>
double scatter_kernel(const double* signal, int channels, std::ptrdiff_t times, double* scatter);

}  // namespace riemetric
