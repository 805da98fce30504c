// RMML from batches that arrive one by one, or that are summed on different machines.
#pragma once

#include <vector>

#include "riemetric/learning/rmml.hpp"

namespace riemetric {

/// What RMML needs to know of a group of points.
struct GroupSums {
  Index label = 0;
  Index count = 0;
  Matrix mean;
  Matrix pair_sum;  ///< Σ (Tᵢ − Tⱼ)² over its pairs.

  RIEMETRIC_FIELDS(label, count, mean, pair_sum)
};

/// Two matrices for each class.
struct RmmlStatistics {
  PointSpace space;
  std::vector<GroupSums> classes;  ///< By ascending label.

  RIEMETRIC_FIELDS(space, classes)
};

RmmlStatistics rmml_statistics(const ManifoldBatch& points, Labels labels);

/// The statistics of both batches together.
RmmlStatistics merge(const RmmlStatistics& first, const RmmlStatistics& second);

/// The model that fit_rmml gives for all the points. options.t must be a number.
RmmlModel fit_rmml(const RmmlStatistics& statistics, const RmmlOptions& options = {});

}  // namespace riemetric
