#pragma once

#include <algorithm>

#include "riemetric/core/matrix.hpp"

namespace riemetric {

/// Resizes one axis by averaging: the share of each of `from` pixels in each of `to`, (to, from).
inline Matrix area_weights(Index to, Index from) {
  return Matrix::NullaryExpr(to, from, [&](Index i, Index j) {
    const Index overlap = std::min((i + 1) * from, (j + 1) * to) - std::max(i * from, j * to);
    return std::max<Index>(overlap, 0) / static_cast<double>(from);
  });
}

}  // namespace riemetric
