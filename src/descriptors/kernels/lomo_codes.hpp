#pragma once

#include <cstddef>

#include "riemetric/core/instruction_set.hpp"

namespace riemetric {

/// Doubles that the arrays below may be read or written past their end.
inline constexpr int kLomoSlack = 8;

/// Turns three planes of RGB in [0, 1], `stride` apart, into HSV in eight levels each.
template <InstructionSet>
void quantize_hsv(double* planes, std::ptrdiff_t stride, std::ptrdiff_t count);

/// The scale-invariant ternary code of `count` pixels, from their neighbours `radius` to the right,
/// above, to the left and below. Rows are `stride` apart and padded by the radius.
template <InstructionSet>
void texture_codes(const double* grey, std::ptrdiff_t stride, int radius, std::ptrdiff_t count,
                   double* codes);

}  // namespace riemetric
