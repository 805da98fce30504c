#pragma once

#include <type_traits>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "riemetric/core/instruction_set.hpp"

namespace riemetric {

/// Calls kernel(set) with the instruction set in use as a compile-time constant.
template <class Kernel>
auto dispatch(const Kernel& kernel) {
  using enum InstructionSet;
#ifdef __x86_64__
  // Entries of a resolvent decay geometrically, and subnormal numbers stall many processors.
  struct FlushSubnormals {
    unsigned saved = _mm_getcsr();
    FlushSubnormals() { _mm_setcsr(saved | _MM_FLUSH_ZERO_ON); }
    ~FlushSubnormals() { _mm_setcsr(saved); }
  } const flush;
  const InstructionSet set = instruction_set();
  if (set == avx512) return kernel(std::integral_constant<InstructionSet, avx512>{});
  if (set == avx2) return kernel(std::integral_constant<InstructionSet, avx2>{});
#endif
  return kernel(std::integral_constant<InstructionSet, baseline>{});
}

}  // namespace riemetric
