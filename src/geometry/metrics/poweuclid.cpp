// The power-Euclidean metrics, ‖Aᵖ − Bᵖ‖ / |p|, which tend to the log-Euclidean one at p = 0.
#include "geometry/metrics/flat.hpp"

namespace riemetric {

std::unique_ptr<SpdMetric> make_poweuclid(Metric metric) {
  return std::make_unique<PowerMetric>("poweuclid", metric.power);
}

}  // namespace riemetric
