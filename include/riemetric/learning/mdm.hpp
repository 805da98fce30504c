// Minimum distance to mean: each class is the mean of its SPD matrices.
//
//   MdmModel model = fit_mdm(covariances(signals), labels);
//   Indices classes = vote(pairwise_distance(matrices, model.means), model.labels);
#pragma once

#include "riemetric/core/groups.hpp"
#include "riemetric/geometry/spd.hpp"

namespace riemetric {

struct MdmModel {
  Indices labels;       ///< Ascending.
  MatrixBatch means;    ///< One for each label.
  double residual = 0;  ///< The largest among the means.
  bool converged = true;

  RIEMETRIC_FIELDS(labels, means, residual, converged)
};

MdmModel fit_mdm(BatchView matrices, Labels labels, Metric metric = {}, const Vector& weights = {});

}  // namespace riemetric
