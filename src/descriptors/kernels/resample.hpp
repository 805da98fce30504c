#pragma once

#include <cstddef>
#include <cstdint>

#include "riemetric/core/instruction_set.hpp"

namespace riemetric {

/// target = Σ weights[k]·rows[k], rounded and clamped to 8 bits.
struct RowBlend {
  const std::uint8_t* const* rows;
  const double* weights;
  std::ptrdiff_t count;
  std::ptrdiff_t length;
  std::uint8_t* target;
};

template <InstructionSet>
void blend_rows(const RowBlend& blend);

}  // namespace riemetric
