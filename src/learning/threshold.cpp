#include "riemetric/learning/threshold.hpp"

#include <algorithm>
#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/core/groups.hpp"

namespace riemetric {

RocCurve roc_curve(const VectorView& distances, Labels same) {
  const Index count = distances.size();
  require_label_count(same, count, "same");
  for (Index i = 0; i < count; ++i) {
    if (!std::isfinite(distances[i])) fail("the distance of pair ", i, " is NaN or infinite");
    if (same[i] != 0 && same[i] != 1) fail("same[", i, "] is ", same[i], "; use 1 or 0");
  }
  const Index positives = std::ranges::count(same, 1);
  if (positives == 0 || positives == count) {
    fail("verification needs both same and different pairs, but all are of one kind");
  }
  Indices order = all_indices(count);
  std::ranges::sort(order, {}, [&](Index i) { return distances[i]; });
  RocCurve curve{Vector::Constant(count + 1, -HUGE_VAL), Vector::Zero(count + 1),
                 Vector::Zero(count + 1)};
  Index points = 1;
  double accepted_same = 0;
  for (Index k = 0; k < count; ++k) {
    accepted_same += same[order[k]];
    if (k + 1 < count && distances[order[k + 1]] == distances[order[k]]) continue;
    curve.thresholds[points] = distances[order[k]];
    curve.true_positive_rates[points] = accepted_same / positives;
    curve.false_positive_rates[points++] = (k + 1 - accepted_same) / (count - positives);
  }
  return {curve.thresholds.head(points), curve.true_positive_rates.head(points),
          curve.false_positive_rates.head(points)};
}

double area_under(const RocCurve& curve) {
  const Index steps = curve.thresholds.size() - 1;
  const Vector& x = curve.false_positive_rates;
  const Vector& y = curve.true_positive_rates;
  return 0.5 * (x.tail(steps) - x.head(steps)).dot(y.tail(steps) + y.head(steps));
}

double equal_error_rate(const RocCurve& curve) {
  const Vector& accepts = curve.false_positive_rates;
  const Vector excess = (accepts + curve.true_positive_rates).array() - 1;
  const Index k = std::lower_bound(excess.begin(), excess.end(), 0.0) - excess.begin();
  return std::lerp(accepts[k - 1], accepts[k], excess[k - 1] / (excess[k - 1] - excess[k]));
}

double best_threshold(const VectorView& distances, Labels same) {
  const RocCurve curve = roc_curve(distances, same);
  const double positives = std::ranges::count(same, 1);
  const Vector gain = (positives * curve.true_positive_rates -
                       (distances.size() - positives) * curve.false_positive_rates)
                          .array()
                          .round();
  const Index best = std::max_element(gain.begin(), gain.end()) - gain.begin();
  if (best == 0) return std::nextafter(curve.thresholds[1], -HUGE_VAL);
  if (best + 1 == gain.size()) return curve.thresholds[best];
  return 0.5 * (curve.thresholds[best] + curve.thresholds[best + 1]);
}

}  // namespace riemetric
