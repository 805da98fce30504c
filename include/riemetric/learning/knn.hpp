// k nearest neighbours among SPD matrices, under a fixed metric.
#pragma once

#include "riemetric/core/feature_scale.hpp"
#include "riemetric/core/groups.hpp"
#include "riemetric/geometry/spd.hpp"

namespace riemetric {

struct KnnModel {
  MatrixBatch examples;  ///< A copy of the training matrices.
  Indices labels;
  Index neighbors = 5;
  Metric distance;
  FeatureScale scale;

  static constexpr std::string_view kType = "KnnModel";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = KnnModel;
    return std::tuple{field("examples", &Self::examples), field("labels", &Self::labels),
                      field("neighbors", &Self::neighbors), field("distance", &Self::distance),
                      added_field("scale", &Self::scale)};
  }
  void validate() const;
};

KnnModel fit_knn(BatchView matrices, Labels labels, Index neighbors = 5, Metric metric = {});

/// The distance from each matrix to each example.
Matrix transform(const KnnModel& model, BatchView matrices);

/// The commonest label among the nearest examples.
Indices predict(const KnnModel& model, BatchView matrices);

}  // namespace riemetric
