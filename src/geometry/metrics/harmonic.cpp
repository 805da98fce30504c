// The harmonic metric, ‖A⁻¹ − B⁻¹‖.
#include "geometry/metrics/flat.hpp"

namespace riemetric {

std::unique_ptr<SpdMetric> make_harmonic(Metric) {
  return std::make_unique<PowerMetric>("harmonic", -1);
}

}  // namespace riemetric
