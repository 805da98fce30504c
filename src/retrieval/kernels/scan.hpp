#pragma once

#include <cstddef>

#include "riemetric/core/instruction_set.hpp"

namespace riemetric {

/// Queries are laid out in panels of this many: entry k of query j is at k·kPanel + j.
inline constexpr int kPanel = 64;
/// Up to this many queries are rows instead, since they would leave most lanes empty.
inline constexpr int kMostRowQueries = 4;
/// The zeros after each such row.
inline constexpr int kRowPadding = 16;

struct ScanJob {
  const float* items;
  const float* norms;
  std::ptrdiff_t item_count;
  std::ptrdiff_t dimension;
  const float* queries;
  int query_count;  ///< At most kPanel.
  bool as_rows;
  const float* limits;          ///< kPanel of them, which `admit` may lower.
  const double* exact_queries;  ///< Rows, as the user gave them.
  const double* signs;
  void (*admit)(void* context, int query, std::ptrdiff_t item, double distance);
  void* context;
};

/// Calls `admit` with the float64 distance, at least wherever norm + ⟨query, item⟩ ≤ limit.
template <InstructionSet>
void scan_kernel(const ScanJob& job);

}  // namespace riemetric
