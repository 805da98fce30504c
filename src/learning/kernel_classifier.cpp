#include "riemetric/learning/kernel_classifier.hpp"

#include "riemetric/geometry/embedded_metric.hpp"
#include "riemetric/learning/ggda.hpp"

namespace riemetric {
namespace {

Matrix kernel_against_training(const KernelClassifierModel& model, const ManifoldBatch& points) {
  FeatureScale::of(model.training.magnitudes).require_like(points.magnitudes);
  return model.kappa == 0 ? embedded_kernel(points, model.training, model.metric)
                          : ggda_kernel(points, model.training, model.kappa);
}

}  // namespace

void KernelClassifierModel::validate() const {
  require_fitting_fields(training.count() == discriminant.coefficients.cols(),
                         "a kernel classifier");
}

KernelClassifierModel fit_cdl(const ManifoldBatch& points, Labels labels,
                              const DiscriminantOptions& options,
                              const std::optional<RmmlOptions>& rmml) {
  require_kernel_order(points.count());
  KernelClassifierModel model{points, rmml ? fit_rmml(points, labels, *rmml).metric : Matrix()};
  model.discriminant =
      fit_discriminant(kernel_against_training(model, model.training), labels, options);
  return model;
}

KernelClassifierModel fit_gda(const ManifoldBatch& points, Labels labels, double regularization,
                              const std::optional<RmmlOptions>& rmml) {
  return fit_cdl(points, labels, {Discriminant::gda, regularization}, rmml);
}

KernelClassifierModel fit_ggda(const ManifoldBatch& points, Labels labels, Index neighbors,
                               double beta, double kappa) {
  require_kernel_order(points.count());
  KernelClassifierModel model{.training = points, .kappa = kappa};
  model.discriminant =
      fit_ggda(kernel_against_training(model, model.training), labels, neighbors, beta);
  return model;
}

Matrix transform(const KernelClassifierModel& model, const ManifoldBatch& points) {
  return transform(model.discriminant, kernel_against_training(model, points));
}

Indices predict(const KernelClassifierModel& model, const ManifoldBatch& points) {
  return predict(model.discriminant, kernel_against_training(model, points));
}

}  // namespace riemetric
