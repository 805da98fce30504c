#include "riemetric/learning/rmml_online.hpp"

#include <algorithm>

#include "riemetric/core/error.hpp"
#include "riemetric/geometry/embedded_metric.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// A pair sum is n times a scatter, and scatters add up with a term for the gap between means.
void absorb(GroupSums& group, const GroupSums& other) {
  const double n = group.count + other.count;
  const Matrix gap = other.mean - group.mean;
  group.pair_sum = n / group.count * group.pair_sum + n / other.count * other.pair_sum +
                   1.0 * group.count * other.count * gram(gap);
  group.mean += other.count / n * gap;
  group.count += other.count;
}

}  // namespace

RmmlStatistics rmml_statistics(const ManifoldBatch& points, Labels labels) {
  require_label_count(labels, points.count(), "RMML: y");
  require_metric_order(points.space.order);
  RmmlStatistics statistics{points.space, {}, FeatureScale::of(points.magnitudes)};
  const std::vector<Indices> classes = group_by(labels);
  require_memory(2 * 8.0 * classes.size() * points.space.order * points.space.order,
                 "keeping RMML's sums for each of these classes");
  for (const Indices& members : classes) {
    statistics.classes.push_back({labels[members.front()], std::ssize(members),
                                  embedded_mean(points, members), pair_sum(points, members)});
  }
  return statistics;
}

RmmlStatistics merge(const RmmlStatistics& first, const RmmlStatistics& second) {
  require_space(second.space, first.space);
  RmmlStatistics merged = first;
  merged.scale = first.scale.joined(second.scale);
  for (const GroupSums& group : second.classes) {
    const auto place = std::ranges::lower_bound(merged.classes, group.label, {}, &GroupSums::label);
    if (place != merged.classes.end() && place->label == group.label) {
      absorb(*place, group);
    } else {
      merged.classes.insert(place, group);
    }
  }
  return merged;
}

RmmlModel fit_rmml(const RmmlStatistics& statistics, const RmmlOptions& options) {
  if (!options.t) fail("RMML: sums alone cannot choose t by cross-validation; give t a number");
  if (statistics.classes.empty()) fail("RMML: there are no points; add some");
  const Index order = statistics.space.order;
  CountedPairSums sums;
  sums.similar = Matrix::Zero(order, order);
  GroupSums all = statistics.classes.front();
  for (const GroupSums& group : statistics.classes) {
    if (&group != &statistics.classes.front()) absorb(all, group);
    sums.similar += group.pair_sum;
    sums.similar_pairs += 0.5 * group.count * (group.count - 1);
  }
  sums.points = all.count;
  sums.dissimilar = all.pair_sum - sums.similar;
  sums.dissimilar_pairs = 0.5 * all.count * (all.count - 1) - sums.similar_pairs;
  return {statistics.space, rmml_path(std::move(sums), options).at(*options.t), *options.t,
          statistics.scale};
}

void RmmlStatistics::validate() const {
  for (const GroupSums& group : classes) {
    require_fitting_fields(group.count > 0 && group.count < Index{1} << 31U &&
                               has_order(group.mean, space.order) &&
                               has_order(group.pair_sum, space.order),
                           "RMML's sums");
  }
}

}  // namespace riemetric
