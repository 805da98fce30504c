// Exact nearest neighbours among float32 vectors, under d(x, y) = Σₖ signsₖ (xₖ − yₖ)².
//
// The scan reads an 8-bit copy of the vectors, which is a quarter of the memory and four times the
// products an instruction. It gives each distance with a bound on its error, and only the items
// that the bounds cannot rule out are measured, in float64. So rounding never changes the result.
#pragma once

#include <memory>
#include <span>

#include "riemetric/core/features.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

/// One row per query, nearest first, and the earlier item on a tie.
struct Matches {
  Table<Index> items;
  Matrix distances;

  static constexpr auto fields() {
    using Self = Matches;
    return std::tuple{field("items", &Self::items), field("distances", &Self::distances)};
  }
};

/// How vectors were brought into the range and the precision of float32: x is kept as
/// (x − origin)·scale. Most need neither.
struct VectorFrame {
  Vector origin;  ///< Empty for zero.
  double scale = 1;

  /// A frame that keeps the differences between these rows to about seven digits.
  static VectorFrame suiting(const Matrix& rows);

  /// In place, on one row.
  void enter(Eigen::Ref<Vector> row) const;
  void leave(Eigen::Ref<Vector> row) const;
};

struct CompactVectors;

/// Borrowed vectors. Their 8-bit copy is made at the first search, and shared by copies of this.
class SearchBlock {
 public:
  SearchBlock() = default;
  SearchBlock(const float* vectors, Index count, Vector signs, VectorFrame frame = {});

  [[nodiscard]] const float* vectors() const { return vectors_; }
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] const VectorFrame& frame() const { return frame_; }

  /// Throws InputError naming a row that is not finite, or too long for float32.
  [[nodiscard]] const CompactVectors& compact() const;

 private:
  struct Cache;
  const float* vectors_ = nullptr;
  Index count_ = 0;
  VectorFrame frame_;
  std::shared_ptr<Cache> cache_;
};

/// The k nearest items of each query, or all if there are fewer. Items are numbered through the
/// blocks, which were made with the same signs. Queries are rounded as the items were.
Matches nearest_items(const FeatureView& queries, std::span<const SearchBlock* const> blocks,
                      const Vector& signs, Index k);

}  // namespace riemetric
