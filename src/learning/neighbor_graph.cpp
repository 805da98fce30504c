#include "learning/neighbor_graph.hpp"

#include <algorithm>
#include <cmath>

#include "riemetric/learning/neighbors.hpp"

namespace riemetric {

Matrix neighbor_graph(const Matrix& distances, Index k, Among among, Labels labels, bool mutual) {
  const Index count = distances.rows();
  Matrix graph = Matrix::Zero(count, count);
  for (Index i = 0; i < count; ++i) {
    const Vector eligible = Vector::NullaryExpr(count, [&](Index j) {
      const bool fits =
          among == Among::anyone || (labels[i] == labels[j]) == (among == Among::same_label);
      return fits && j != i ? distances(i, j) : HUGE_VAL;
    });
    for (const Index j : nearest(eligible, std::min(k, count))) {
      if (eligible[j] == HUGE_VAL) break;
      graph(i, j) = 1;
      if (mutual) graph(j, i) = 1;
    }
  }
  return graph;
}

}  // namespace riemetric
