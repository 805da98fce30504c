#include "descriptors/kernels/resample.hpp"

#include "core/simd.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

constexpr std::ptrdiff_t kChunk = 8 * kLanes;

/// A vector holds 8·kLanes bytes. Byte b of each 64-bit lane is summed in sums[b].
RIEMETRIC_INLINE void blend_chunk(const RowBlend& blend, std::ptrdiff_t first, std::size_t bytes) {
  // Adding 2⁵² to a whole number leaves it in the low bits of the double.
  constexpr double kShift = 0x1p52;
  // Exact halves are common, and fused multiply-adds would round them either way.
  constexpr double kRoundHalfUp = 1e-9;
  Vec sums[8] = {};
  for (std::ptrdiff_t k = 0; k < blend.count; ++k) {
    Bits packed{};
    __builtin_memcpy(&packed, blend.rows[k] + first, bytes);
    for (Vec& sum : sums) {
      sum += blend.weights[k] * (from_bits((packed & 255U) | to_bits(splat(kShift))) - kShift);
      packed >>= 8U;
    }
  }
  Bits packed{};
  for (unsigned b = 0; b < 8; ++b) {
    const Vec clamped = min(max(sums[b] + kRoundHalfUp, Vec{}), splat(255));
    packed |= (to_bits(clamped + kShift) & 255U) << (8 * b);
  }
  __builtin_memcpy(blend.target + first, &packed, bytes);
}

}  // namespace
}  // namespace RIEMETRIC_SET

using namespace RIEMETRIC_SET;

template <InstructionSet>
void blend_rows(const RowBlend& blend) {
  if (blend.length < kChunk) return blend_chunk(blend, 0, blend.length);
  for (std::ptrdiff_t first = 0; first < blend.length; first += kChunk) {
    blend_chunk(blend, first + kChunk <= blend.length ? first : blend.length - kChunk, kChunk);
  }
}

template void blend_rows<kSet>(const RowBlend&);

}  // namespace riemetric
