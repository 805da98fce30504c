#include "riemetric/learning/neighbors.hpp"

#include <algorithm>

#include "riemetric/core/error.hpp"
#include "riemetric/core/features.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {

Indices nearest(const VectorView& distances, Index k) {
  if (k < 1 || k > distances.size()) {
    fail("n_neighbors must be from 1 to the ", distances.size(), " training items, not ", k);
  }
  Indices order = all_indices(distances.size());
  std::partial_sort(order.begin(), order.begin() + k, order.end(), [&](Index a, Index b) {
    return std::pair(distances[a], a) < std::pair(distances[b], b);
  });
  order.resize(k);
  return order;
}

Indices vote(const MatrixView& distances, Labels labels, Index k) {
  require_label_count(labels, distances.cols(), "vote: labels");
  require_finite_rows(distances, "the row of distances from item");
  Indices winners(distances.rows());
  parallel_for(distances.rows(), grain_for(10.0 * distances.cols()), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const std::vector<Indices> voters = group_by(labels, nearest(distances.row(i), k));
      winners[i] = labels[std::ranges::max_element(voters, {}, &Indices::size)->front()];
    }
  });
  return winners;
}

}  // namespace riemetric
