// The 8-bit copy of a block of vectors. kernels/scan.hpp gives the bound on its error.
#pragma once

#include <vector>

#include "retrieval/kernels/scan.hpp"
#include "riemetric/core/matrix.hpp"

namespace riemetric {

struct CompactVectors {
  CompactVectors(const float* vectors, Index count, const Vector& given_signs);
  CompactVectors(const CompactVectors&) = delete;
  CompactVectors& operator=(const CompactVectors&) = delete;

  /// A job that rounds a vector about this block's centre. The caller says where to.
  [[nodiscard]] RoundingJob rounding(const float* vector, std::vector<float>& work) const;

  /// √(‖r‖²/ρ² + (‖x‖ + ‖r‖)²), with a margin for float32. It bounds an item's u and a query's w/ρ.
  [[nodiscard]] float error_of(const Rounded& rounded) const;

  Index dimension;
  Index words;  ///< Of four entries each.
  /// The most that float32 changes a sum of `dimension` terms by, relative to their sizes.
  float slack;
  std::vector<float> centre, signs;
  std::vector<GroupTerms> terms;
  Table<std::int32_t> storage;
  std::int32_t* items;
};

}  // namespace riemetric
