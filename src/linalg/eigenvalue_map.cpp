#include "linalg/eigenvalue_map.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/tolerances.hpp"

namespace riemetric {
namespace {

double raise(double x, double exponent) {
  if (exponent == 0.5) return std::sqrt(x);
  if (exponent == -0.5) return 1 / std::sqrt(x);
  return exponent == -1 ? 1 / x : std::pow(x, exponent);
}

}  // namespace

SpectralMap power_map(double exponent) { return {SpectralMap::Kind::power, exponent}; }

MapOutcome map_eigenvalues(SpectralMap map, double* values, std::ptrdiff_t count,
                           std::ptrdiff_t stride, double largest_condition) {
  using enum SpectralMap::Kind;
  double smallest = HUGE_VAL;
  double size = 0;
  for (std::ptrdiff_t k = 0; k < count; ++k) {
    smallest = std::min(smallest, values[k * stride]);
    size = std::max(size, std::abs(values[k * stride]));
  }
  const bool needs_definite = map.kind == log || (map.kind == power && map.exponent < 0);
  if (needs_definite && smallest <= size / largest_condition) return MapOutcome::not_definite;
  const bool is_root = map.kind == power && map.exponent != std::floor(map.exponent);
  if (is_root && smallest < -kSymmetryTolerance * size) return MapOutcome::not_semidefinite;

  for (std::ptrdiff_t k = 0; k < count; ++k) {
    double& x = values[k * stride];
    if (map.kind == log) {
      x = std::log(x);
    } else if (map.kind == exp) {
      x = std::exp(x);
    } else if (map.kind == relative_floor) {
      x = std::max(x, map.exponent * size);
    } else {
      x = raise(is_root || map.kind == clamped_power ? std::max(x, 0.0) : x, map.exponent);
    }
    if (!std::isfinite(x)) return MapOutcome::overflow;
  }
  return MapOutcome::done;
}

}  // namespace riemetric
