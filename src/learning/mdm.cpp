#include "riemetric/learning/mdm.hpp"

#include <algorithm>

#include "geometry/weights.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/learning/neighbors.hpp"

namespace riemetric {

MdmModel fit_mdm(BatchView matrices, Labels labels, Metric metric, const Vector& weights,
                 std::optional<Metric> distance) {
  require_label_count(labels, matrices.count, "MDM: y");
  const Vector shares = normalized_weights(weights, matrices.count);
  const std::vector<Indices> classes = group_by(labels);
  const Index count = std::ssize(classes);
  std::vector<MeanSummary> summaries(count);
  try {
    parallel_for(count, count < available_threads() ? count : 1, [&](Index begin, Index end) {
      for (Index c = begin; c < end; ++c) {
        MatrixBatch members(std::ssize(classes[c]), matrices.rows, matrices.cols);
        for (Index i = 0; i < members.count(); ++i) members[i] = matrices[classes[c][i]];
        summaries[c] = mean(members, metric, {.weights = shares(classes[c])});
      }
    });
  } catch (const InputError&) {
    // The same check on the whole batch names the matrix by its own index, not its class's.
    mean(matrices, metric, {.max_iterations = 0});
    throw;
  }
  MdmModel model{.means = {count, matrices.rows, matrices.cols},
                 .distance = distance.value_or(metric),
                 .scale = FeatureScale::of(covariance_magnitudes(matrices))};
  for (Index c = 0; c < count; ++c) {
    model.labels.push_back(labels[classes[c].front()]);
    model.means[c] = summaries[c].mean;
    model.residual = std::max(model.residual, summaries[c].residual);
    model.converged = model.converged && summaries[c].converged;
  }
  return model;
}

void MdmModel::validate() const {
  require_fitting_fields(!labels.empty() && means.count() == std::ssize(labels), "MDM");
}

Matrix transform(const MdmModel& model, BatchView matrices) {
  model.scale.require_like(covariance_magnitudes(matrices));
  return pairwise_distance(matrices, model.means, model.distance);
}

Indices predict(const MdmModel& model, BatchView matrices) {
  return vote(transform(model, matrices), model.labels);
}

}  // namespace riemetric
