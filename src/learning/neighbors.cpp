#include "riemetric/learning/neighbors.hpp"

#include <algorithm>
#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/core/features.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {
namespace {

/// A row for each row of distances and a column for each label, filled with `value`.
Matrix table_of_classes(const MatrixView& distances, Labels labels, double value) {
  require_label_count(labels, distances.cols(), "labels");
  require_finite_rows(distances, "the row of distances from item");
  if (labels.empty() || std::ranges::min(labels) < 0 || std::ranges::max(labels) >= Index{1} << 31U)
    fail("labels must be numbered from 0");
  Matrix table = allocate(distances.rows(), std::ranges::max(labels) + 1);
  table.setConstant(value);
  return table;
}

}  // namespace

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

Matrix class_probabilities(const MatrixView& distances, Labels labels, Index k) {
  Matrix shares = table_of_classes(distances, labels, 0);
  for (Index i = 0; i < distances.rows(); ++i) {
    const Indices neighbors = nearest(distances.row(i), k);
    const double least = std::pow(distances(i, neighbors.front()), 2);
    for (const Index j : neighbors)
      shares(i, labels[j]) += std::exp(least - std::pow(distances(i, j), 2));
    shares.row(i) /= shares.row(i).sum();
  }
  return shares;
}

Matrix class_scores(const MatrixView& distances, Labels labels, Index k) {
  Matrix scores = table_of_classes(distances, labels, k == 1 ? -HUGE_VAL : 0);
  for (Index i = 0; i < distances.rows(); ++i) {
    if (k == 1) {
      for (Index j = 0; j < distances.cols(); ++j)
        scores(i, labels[j]) = std::max(scores(i, labels[j]), -distances(i, j));
    } else {
      for (const Index j : nearest(distances.row(i), k)) scores(i, labels[j]) += 1.0 / k;
    }
  }
  return scores;
}

Indices probes_among(const Indices& held) {
  constexpr std::size_t kMostProbes = 128;
  Indices probes(std::min(held.size(), kMostProbes));
  for (std::size_t i = 0; i < probes.size(); ++i) probes[i] = held[i * held.size() / probes.size()];
  return probes;
}

}  // namespace riemetric
