#include "riemetric/learning/threshold.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/core/groups.hpp"
#include "riemetric/core/parallel.hpp"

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
  // Plain numbers sort several times faster than indices to them.
  std::array<std::vector<double>, 2> sorted;
  for (Index i = 0; i < count; ++i) sorted[same[i]].push_back(distances[i]);
  parallel_for(2, grain_for(20.0 * count), [&](Index begin, Index end) {
    for (Index kind = begin; kind < end; ++kind) {
      std::ranges::sort(sorted[kind]);
      sorted[kind].push_back(HUGE_VAL);
    }
  });
  RocCurve curve{Vector::Constant(count + 1, -HUGE_VAL), Vector::Zero(count + 1),
                 Vector::Zero(count + 1)};
  Index points = 1;
  for (Index different = 0, alike = 0; different + alike < count; ++points) {
    const double threshold = std::min(sorted[0][different], sorted[1][alike]);
    while (sorted[0][different] == threshold) ++different;
    while (sorted[1][alike] == threshold) ++alike;
    curve.thresholds[points] = threshold;
    curve.true_positive_rates[points] = 1.0 * alike / positives;
    curve.false_positive_rates[points] = 1.0 * different / (count - positives);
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
  return best_threshold(roc_curve(distances, same), same);
}

double best_threshold(const RocCurve& curve, Labels same) {
  const double positives = std::ranges::count(same, 1);
  const Vector gain = (positives * curve.true_positive_rates -
                       (same.size() - positives) * curve.false_positive_rates)
                          .array()
                          .round();
  const Index best = std::max_element(gain.begin(), gain.end()) - gain.begin();
  if (best == 0) return std::nextafter(curve.thresholds[1], -HUGE_VAL);
  if (best + 1 == gain.size()) return curve.thresholds[best];
  return 0.5 * (curve.thresholds[best] + curve.thresholds[best + 1]);
}

}  // namespace riemetric
