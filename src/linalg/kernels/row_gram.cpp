#include "linalg/kernels/row_gram.hpp"

namespace riemetric::RIEMETRIC_SET {

void row_gram(const Vec* rows, std::ptrdiff_t stride, int count, std::ptrdiff_t length,
              double* gram) {
  // A tile and its operands fill the registers: 16 of them, or 32 with AVX-512.
  constexpr int kHeight = kSet == InstructionSet::avx512 ? 4 : 3;
  constexpr int kWidth = 4;
  const auto clamped = [&](int i) -> std::ptrdiff_t { return i < count ? i : count - 1; };
  for (int i = 0; i < count; i += kHeight) {
    for (int j = 0; j <= clamped(i + kHeight - 1); j += kWidth) {
      Vec tile[kHeight][kWidth] = {};
      for (std::ptrdiff_t t = 0; t < length; ++t) {
        for (int c = 0; c < kWidth; ++c) {
          const Vec right = rows[clamped(j + c) * stride + t];
          for (int r = 0; r < kHeight; ++r) tile[r][c] += rows[clamped(i + r) * stride + t] * right;
        }
      }
      for (int r = 0; r < kHeight; ++r) {
        for (int c = 0; c < kWidth; ++c) {
          gram[clamped(i + r) * count + clamped(j + c)] = sum(tile[r][c]);
        }
      }
    }
  }
}

}  // namespace riemetric::RIEMETRIC_SET
