// Vectors for the kernels, which are compiled once per instruction set into the namespace
// RIEMETRIC_SET. Kernels call no inline function from outside that namespace, so no Eigen and no
// standard containers: the linker could keep its AVX-512 copy for the whole program.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "core/scratch.hpp"
#include "riemetric/core/instruction_set.hpp"

#define RIEMETRIC_INLINE [[gnu::always_inline]] inline

namespace riemetric::RIEMETRIC_SET {

inline constexpr InstructionSet kSet = InstructionSet::RIEMETRIC_SET;
inline constexpr int kLanes = 2 << static_cast<int>(kSet);

using Vec = double __attribute__((vector_size(8 * kLanes)));
/// The result of comparing two Vec: all ones in the lanes where it holds.
using Mask = decltype(Vec{} < Vec{});
using Bits = std::uint64_t __attribute__((vector_size(8 * kLanes)));

RIEMETRIC_INLINE Vec splat(double x) { return x - Vec{}; }

RIEMETRIC_INLINE Vec load(const double* source) {
  Vec v;
  __builtin_memcpy(&v, source, sizeof v);
  return v;
}

RIEMETRIC_INLINE void store(double* target, Vec v) { __builtin_memcpy(target, &v, sizeof v); }

RIEMETRIC_INLINE Bits to_bits(Vec v) { return __builtin_bit_cast(Bits, v); }
RIEMETRIC_INLINE Vec from_bits(Bits bits) { return __builtin_bit_cast(Vec, bits); }

inline constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63U;

RIEMETRIC_INLINE Vec abs(Vec v) { return from_bits(to_bits(v) & ~kSignBit); }
RIEMETRIC_INLINE Vec max(Vec a, Vec b) { return a > b ? a : b; }
RIEMETRIC_INLINE Vec min(Vec a, Vec b) { return a < b ? a : b; }

/// A non-negative `magnitude` with the sign of `sign`.
RIEMETRIC_INLINE Vec with_sign(Vec magnitude, Vec sign) {
  return from_bits(to_bits(magnitude) | (to_bits(sign) & kSignBit));
}

RIEMETRIC_INLINE Vec sqrt(Vec v) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_pd(0xFF, v);
#elif defined(RIEMETRIC_EMULATED_LANES) || !(defined(__x86_64__) || defined(__aarch64__))
  for (int lane = 0; lane < kLanes; ++lane) v[lane] = __builtin_sqrt(v[lane]);
  return v;
#elif defined(__AVX2__)
  return _mm256_sqrt_pd(v);
#elif defined(__x86_64__)
  return _mm_sqrt_pd(v);
#else
  return vsqrtq_f64(v);
#endif
}

RIEMETRIC_INLINE bool any(Mask mask) {
  std::int64_t bits = 0;
  for (int lane = 0; lane < kLanes; ++lane) bits |= mask[lane];
  return bits != 0;
}

RIEMETRIC_INLINE double sum(Vec v) {
  double total = v[0];
  for (int lane = 1; lane < kLanes; ++lane) total += v[lane];
  return total;
}

RIEMETRIC_INLINE int vectors_for(int doubles) { return (doubles + kLanes - 1) / kLanes; }

/// Where row i of a lower triangle starts when rows are stored one after another. It is also the
/// size of a triangle of order i.
RIEMETRIC_INLINE constexpr std::ptrdiff_t triangle(std::ptrdiff_t i) { return i * (i + 1) / 2; }

/// Uninitialised vectors.
class Buffer {
 public:
  explicit Buffer(std::ptrdiff_t count)
      : memory_(count * sizeof(Vec)), data_(static_cast<Vec*>(memory_.data())) {}
  operator Vec*() const { return data_; }

 private:
  Scratch memory_;
  Vec* data_;
};

}  // namespace riemetric::RIEMETRIC_SET
