#pragma once

#include <cstddef>

namespace riemetric {

/// The order of a half-vector: calls visit(k, i, j) for entry k, which is (i, j) with i ≤ j, row by
/// row. Each visitor has a type of its own, so kernels share no instance with the baseline.
template <class Visitor>
[[gnu::always_inline]] inline void for_each_upper(std::ptrdiff_t order, const Visitor& visit) {
  std::ptrdiff_t k = 0;
  for (std::ptrdiff_t i = 0; i < order; ++i) {
    for (std::ptrdiff_t j = i; j < order; ++j) visit(k++, i, j);
  }
}

}  // namespace riemetric
