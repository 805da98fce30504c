#pragma once

#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/core/matrix.hpp"

namespace riemetric {

/// The weights of a mean of `count` points, summing to 1. Empty ones are equal.
inline Vector normalized_weights(const Vector& weights, Index count) {
  if (count == 0) fail("a mean needs at least one matrix");
  if (weights.size() == 0) return Vector::Constant(count, 1.0 / count);
  if (weights.size() != count) {
    fail("sample_weight has ", weights.size(), " entries for ", count, " matrices; give one each");
  }
  for (Index i = 0; i < count; ++i) {
    if (!std::isfinite(weights[i]) || weights[i] < 0) {
      fail("sample_weight[", i, "] is ", weights[i], "; weights must be finite and not negative");
    }
  }
  if (weights.sum() == 0) fail("sample_weight is zero throughout; give some weight above zero");
  return weights / weights.sum();
}

}  // namespace riemetric
