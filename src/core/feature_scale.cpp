#include "riemetric/core/feature_scale.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <vector>

namespace riemetric {
namespace {

constexpr double kLargestRatio = 32;
constexpr Index kMostSamples = 64;
constexpr Index kFewestValues = 8;

std::vector<double> telling(const Vector& magnitudes) {
  std::vector<double> values(magnitudes.begin(), magnitudes.end());
  std::erase_if(values, [](double value) { return !(value > 0 && std::isfinite(value)); });
  return values;
}

}  // namespace

FeatureScale FeatureScale::of(const Vector& magnitudes) {
  const std::vector<double> values = telling(magnitudes);
  if (values.empty()) return {};
  const auto [least, largest] = std::ranges::minmax(values);
  return {least, largest};
}

FeatureScale FeatureScale::joined(const FeatureScale& other) const {
  if (largest == 0 || other.largest == 0) return {};
  return {std::min(least, other.least), std::max(largest, other.largest)};
}

void FeatureScale::require_like(const Vector& magnitudes) const {
  std::vector<double> values = telling(magnitudes);
  if (largest == 0 || values.empty()) return;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  const double ratio = std::max(*middle / largest, least / *middle);
  if (ratio <= kLargestRatio) return;
  fail("the features are at least ", std::setprecision(3), ratio, " times ",
       *middle > largest ? "larger" : "smaller",
       " than in training; use the same scale (uint8 counts as 0..1)");
}

Vector row_magnitudes(const FeatureView& features) {
  if (features.cols() == 0) return {};
  const Index height = (kFewestValues + features.cols() - 1) / features.cols();
  const Index groups = features.rows() / height;
  Vector magnitudes(std::min(groups, kMostSamples));
  features.visit([&](auto table) {
    for (Index i = 0; i < magnitudes.size(); ++i) {
      const auto rows = table.middleRows(i * groups / magnitudes.size() * height, height);
      const auto values = rows.template cast<double>().array();
      magnitudes[i] = std::sqrt((values - values.mean()).square().mean());
    }
  });
  return magnitudes;
}

Vector covariance_magnitudes(BatchView matrices) {
  return Vector::NullaryExpr(matrices.count, [&](Index i) {
    const double variance = matrices[i].trace() / matrices.rows;
    return variance > 0 && std::isfinite(variance) ? std::sqrt(variance) : 0;
  });
}

}  // namespace riemetric
