#include "geometry/charts.hpp"

#include <cmath>

#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/matrix_functions.hpp"

namespace riemetric {
namespace {

/// The flat metrics other than logchol are all powers, with 0 for the logarithm.
double power_of(Metric metric) {
  using enum MetricKind;
  if (metric.kind == poweuclid) return metric.power;
  return metric.kind == logeuclid ? 0 : (metric.kind == harmonic ? -1 : 1);
}

}  // namespace

bool is_flat(Metric metric) {
  using enum MetricKind;
  return metric.kind == euclid || metric.kind == logeuclid || metric.kind == logchol ||
         metric.kind == harmonic || metric.kind == poweuclid;
}

Chart::Chart(Metric metric, BatchView matrices, std::string_view what) : source_(matrices) {
  const double p = power_of(metric);
  if (metric.kind == MetricKind::logchol) {
    mapped_ = Factors(matrices, what).factors();
    for (Index i = 0; i < mapped_.count(); ++i)
      mapped_[i].diagonal() = mapped_[i].diagonal().array().log();
  } else if (p == -1) {
    mapped_ = Factors(matrices, what).inverses();
  } else if (p == 1) {
    require_symmetric(matrices, what);
  } else {
    mapped_ = matrix_function(p == 0 ? kLog : power_map(p), matrices, what);
  }
}

MatrixBatch from_chart(Metric metric, MatrixBatch coordinates) {
  constexpr std::string_view kWhat = "result";
  const double p = power_of(metric);
  if (metric.kind == MetricKind::logchol) {
    for (Index i = 0; i < coordinates.count(); ++i) {
      coordinates[i].diagonal() = coordinates[i].diagonal().array().exp();
    }
    return outer_products(coordinates);
  }
  if (p == -1) return Factors(coordinates, kWhat).inverses();
  if (p == 1) return coordinates;
  return matrix_function(p == 0 ? kExp : power_map(1 / p), coordinates, kWhat);
}

double chart_scale(Metric metric) { return power_of(metric) == 0 ? 1 : std::abs(power_of(metric)); }

}  // namespace riemetric
