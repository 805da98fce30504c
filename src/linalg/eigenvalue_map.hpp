#pragma once

#include <cstddef>

#include "riemetric/linalg/spectral_map.hpp"

namespace riemetric {

enum class MapOutcome { done, not_definite, not_semidefinite, overflow };

/// Maps `count` eigenvalues, `stride` apart, in place. Where they must be positive, the smallest
/// must exceed the largest divided by `largest_condition`.
MapOutcome map_eigenvalues(SpectralMap map, double* values, std::ptrdiff_t count,
                           std::ptrdiff_t stride, double largest_condition);

}  // namespace riemetric
