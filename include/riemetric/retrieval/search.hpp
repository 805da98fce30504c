// Exact nearest neighbours among float32 vectors, under d(x, y) = Σₖ signsₖ (xₖ − yₖ)².
//
// A float32 scan gives a lower bound on each distance. Only the items that it cannot rule out are
// measured, in float64, so rounding in the scan never changes the result.
#pragma once

#include <span>
#include <vector>

#include "riemetric/core/features.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

/// One row per query, nearest first, and the earlier item on a tie.
struct Matches {
  Table<Index> items;
  Matrix distances;

  RIEMETRIC_FIELDS(items, distances)
};

/// Borrowed vectors, ready to be searched.
struct SearchBlock {
  const float* vectors = nullptr;
  std::vector<float> norms;  ///< Σ signsₖ xₖ², less the most that the scan can round it by.
};

/// Throws InputError naming a row that is not finite, or too long for float32.
SearchBlock search_block(const float* vectors, Index count, const Vector& signs);

/// The k nearest items of each query, or all if there are fewer. Items are numbered through the
/// blocks, which were made with the same signs. Queries are rounded to float32.
Matches nearest_items(const FeatureView& queries, std::span<const SearchBlock* const> blocks,
                      const Vector& signs, Index k);

}  // namespace riemetric
