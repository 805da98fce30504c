#include "riemetric/learning/knn.hpp"

#include "riemetric/learning/neighbors.hpp"

namespace riemetric {

KnnModel fit_knn(BatchView matrices, Labels labels, Index neighbors, Metric metric) {
  require_label_count(labels, matrices.count, "KNearestNeighbor: y");
  // A bad matrix or count is named now, not at the first prediction.
  nearest(Vector::Zero(matrices.count), neighbors);
  distance(matrices, matrices.slice(0, 1), metric);
  KnnModel model{{matrices.count, matrices.rows, matrices.cols},
                 {labels.begin(), labels.end()},
                 neighbors,
                 metric,
                 FeatureScale::of(covariance_magnitudes(matrices))};
  model.examples.flat = matrices.flat();
  return model;
}

void KnnModel::validate() const {
  require_fitting_fields(!labels.empty() && examples.count() == std::ssize(labels),
                         "KNearestNeighbor");
}

Matrix transform(const KnnModel& model, BatchView matrices) {
  model.scale.require_like(covariance_magnitudes(matrices));
  return pairwise_distance(matrices, model.examples, model.distance);
}

Indices predict(const KnnModel& model, BatchView matrices) {
  return vote(transform(model, matrices), model.labels, model.neighbors);
}

}  // namespace riemetric
