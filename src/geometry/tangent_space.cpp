#include "riemetric/geometry/tangent_space.hpp"

#include "riemetric/geometry/spd_metric.hpp"
#include "riemetric/linalg/batch_algebra.hpp"

namespace riemetric {

Matrix tangent_space(BatchView matrices, const Matrix& reference, MetricKind kind) {
  broadcast_count(matrices, as_batch(reference));
  return make_metric({kind})->to_tangent(matrices, reference);
}

MatrixBatch untangent_space(const MatrixView& vectors, const Matrix& reference, MetricKind kind) {
  require_finite_rows(vectors, "tangent vector");
  MatrixBatch directions = unupper(vectors);
  broadcast_count(directions, as_batch(reference));
  return make_metric({kind})->from_tangent(std::move(directions), reference);
}

CenteredTangents tangent_space_at_mean(BatchView matrices, Metric mean_metric, MetricKind kind,
                                       const MeanOptions& options) {
  CenteredTangents result;
  if (mean_metric.kind == MetricKind::riemann && kind == MetricKind::riemann) {
    const Factors factors(matrices, "matrix");
    result.reference = mean_riemann(factors, completed(options, matrices));
    result.vectors = tangent_space_riemann(factors, result.reference.mean);
  } else {
    result.reference = mean(matrices, mean_metric, options);
    result.vectors = tangent_space(matrices, result.reference.mean, kind);
  }
  return result;
}

void TangentSpaceModel::validate() const {
  require_fitting_fields(reference.rows() > 0 && reference.rows() == reference.cols(),
                         "a tangent space");
}

TangentSpaceFit fit_tangent_space(BatchView matrices, const TangentSpaceOptions& options,
                                  const Vector& weights, bool with_vectors) {
  const MeanOptions weighting{.weights = weights};
  auto [summary, vectors] =
      with_vectors ? tangent_space_at_mean(matrices, options.mean, options.map, weighting)
                   : CenteredTangents{mean(matrices, options.mean, weighting), {}};
  TangentSpaceModel model{options, summary.mean, FeatureScale::of(covariance_magnitudes(matrices))};
  return {std::move(model), std::move(summary), std::move(vectors)};
}

Matrix transform(const TangentSpaceModel& model, BatchView matrices) {
  const TangentSpaceOptions& options = model.options;
  broadcast_count(matrices, as_batch(model.reference));
  if (options.update) return tangent_space_at_mean(matrices, options.mean, options.map).vectors;
  model.scale.require_like(covariance_magnitudes(matrices));
  return tangent_space(matrices, model.reference, options.map);
}

}  // namespace riemetric
