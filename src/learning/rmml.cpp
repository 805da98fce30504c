#include "riemetric/learning/rmml.hpp"

#include <algorithm>

#include "learning/parallel_sum.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/geometry/embedded_metric.hpp"
#include "riemetric/learning/neighbors.hpp"

namespace riemetric {
namespace {

double pairs_among(std::size_t count) { return 0.5 * count * (count - 1.0); }

/// Fold f holds out the points whose position within their class is f, modulo the fold count.
double cross_validated_t(const ManifoldBatch& points, Labels labels, const RmmlOptions& options) {
  const std::vector<Indices> classes = group_by(labels);
  Indices position(points.count());
  Index folds = 0;
  for (const Indices& members : classes) {
    for (Index k = 0; k < std::ssize(members); ++k) position[members[k]] = k;
    folds = std::clamp<Index>(std::ssize(members), folds, 5);
  }
  std::optional<Vector> correct;
  for (Index fold = 0; fold < folds; ++fold) {
    Indices held;
    Indices rest;
    for (Index i = 0; i < points.count(); ++i)
      (position[i] % folds == fold ? held : rest).push_back(i);
    const std::size_t classes_left = group_by(labels, rest).size();
    if (classes_left < 2 || classes_left == rest.size()) continue;
    const MetricPath path = rmml_path(sum_pairs(points, labels, rest), options);
    // In order of class, so that the probes cover the classes whatever the order of the items.
    std::ranges::sort(held, {}, [&](Index item) { return std::pair(labels[item], item); });
    held = probes_among(held);
    const ManifoldBatch probes = take(points, held);
    const ManifoldBatch gallery = take(points, rest);
    if (!correct) correct = Vector::Zero(kRmmlGrid.size());
    for (Index g = 0; g < correct->size(); ++g) {
      const Matrix distances = embedded_distances(probes, gallery, path.at(kRmmlGrid[g]));
      for (Index i = 0; i < distances.rows(); ++i) {
        if (labels[rest[nearest(distances.row(i), 1)[0]]] == labels[held[i]]) ++(*correct)[g];
      }
    }
  }
  if (!correct) return kRmmlGrid.back();
  return kRmmlGrid[std::max_element(correct->begin(), correct->end()) - correct->begin()];
}

}  // namespace

CountedPairSums sum_pairs(const ManifoldBatch& points, Labels labels, const Indices& items) {
  const std::vector<Indices> classes = group_by(labels, items);
  CountedPairSums sums;
  sums.points = items.size();
  for (const Indices& members : classes) sums.similar_pairs += pairs_among(members.size());
  sums.dissimilar_pairs = pairs_among(items.size()) - sums.similar_pairs;
  sums.similar = parallel_sum(std::ssize(classes), points.space.order, [&](Index c, Matrix& sum) {
    if (classes[c].size() > 1) sum += pair_sum(points, classes[c]);
  });
  sums.dissimilar = pair_sum(points, items) - sums.similar;
  return sums;
}

MetricPath rmml_path(CountedPairSums sums, const RmmlOptions& options) {
  if (sums.dissimilar_pairs == 0) {
    fail("RMML: there is one class only, so no dissimilar pair; add another class");
  }
  if (sums.similar_pairs == 0) {
    fail("RMML: there is no same-class pair; give at least one class two sets");
  }
  if (options.pair_weighting != PairWeighting::sum) {
    const bool mean = options.pair_weighting == PairWeighting::mean;
    sums.similar *= mean ? 2 / (2 * sums.similar_pairs + sums.points) : 2;
    sums.dissimilar *= mean ? 1 / sums.dissimilar_pairs : 2;
  }
  return {{std::move(sums.similar), std::move(sums.dissimilar)},
          options.regularization,
          options.solver};
}

void require_metric_order(Index order) {
  constexpr Index kLargestMetric = 8192;
  if (order > kLargestMetric) {
    fail("a metric on ", order, " features is above the limit of ", kLargestMetric,
         "; use smaller frames or fewer features");
  }
  require_memory(10 * 8.0 * order * order, "learning a metric on this many features");
}

RmmlModel fit_rmml(const ManifoldBatch& points, Labels labels, const RmmlOptions& options) {
  require_label_count(labels, points.count(), "RMML: y");
  require_metric_order(points.space.order);
  const MetricPath path =
      rmml_path(sum_pairs(points, labels, all_indices(points.count())), options);
  const double t = options.t ? *options.t : cross_validated_t(points, labels, options);
  return {points.space, path.at(t), t, FeatureScale::of(points.magnitudes)};
}

void RmmlModel::validate() const {
  require_fitting_fields(space.order > 0 && has_order(metric, space.order), "RMML");
}

void RmmlModel::require_like_training(const ManifoldBatch& points) const {
  require_space(points.space, space);
  scale.require_like(points.magnitudes);
}

Matrix transform(const RmmlModel& model, const ManifoldBatch& points) {
  model.require_like_training(points);
  return embedded_vectors(points, model.metric);
}

Matrix pairwise_distance(const RmmlModel& model, const ManifoldBatch& queries,
                         const ManifoldBatch& gallery) {
  model.require_like_training(queries);
  model.require_like_training(gallery);
  return embedded_distances(queries, gallery, model.metric);
}

}  // namespace riemetric
