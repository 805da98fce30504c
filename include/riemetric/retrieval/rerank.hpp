// k-reciprocal re-ranking (Zhong, Zheng, Cao and Li, CVPR 2017).
//
// Queries and gallery form one pool. Let d be an item's squared distances over their largest. Its
// code weighs by exp(−d) the items that are among its k1 nearest and have it among theirs, widened
// by such sets for k1/2 that mostly lie within, and is then averaged over its k2 nearest. The new
// distance is λ·d + (1 − λ)·(the Jaccard distance between codes).
#pragma once

#include "riemetric/core/features.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

struct RerankOptions {
  Index k1 = 20;
  Index k2 = 6;
  double distance_weight = 0.3;  ///< λ

  static constexpr auto fields() {
    using Self = RerankOptions;
    return std::tuple{field("k1", &Self::k1), field("k2", &Self::k2),
                      field("distance_weight", &Self::distance_weight)};
  }
};

/// From vectors with a Euclidean distance to new distances in 0..1: (queries, gallery). Codes are
/// sparse, so nothing but the result grows with the product of the sizes.
Table<float> rerank(const FeatureView& queries, const FeatureView& gallery,
                    const RerankOptions& options = {});

}  // namespace riemetric
