#pragma once

#include <algorithm>
#include <vector>

#include "riemetric/core/matrix.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {

/// The square matrix that add(i, sum) builds for i in [0, count), with one partial sum per thread.
template <class Add>
Matrix parallel_sum(Index count, Index order, const Add& add) {
  const Index worthwhile = count / grain_for(1.0 * order * order * order);
  const Index parts = std::clamp<Index>(worthwhile, 1, available_threads());
  std::vector<Matrix> sums(parts, Matrix::Zero(order, order));
  parallel_for(parts, [&](Index part) {
    for (Index i = part; i < count; i += parts) {
      InterruptScope::poll();
      add(i, sums[part]);
    }
  });
  for (Index part = 1; part < parts; ++part) sums[0] += sums[part];
  return std::move(sums[0]);
}

}  // namespace riemetric
