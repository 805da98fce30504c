#include "riemetric/learning/linear.hpp"

#include "riemetric/linalg/products.hpp"

namespace riemetric {

void LinearModel::validate() const {
  const Index features = center.size();
  const bool fits = weights.size() == 0
                        ? offset.size() == features
                        : weights.cols() == features && offset.size() == weights.rows();
  require_fitting_fields(features > 0 && factors.size() == features && fits, "a linear step");
}

Matrix transform(const LinearModel& model, const MatrixView& features) {
  if (features.cols() != model.center.size()) {
    fail("a linear step was fitted on ", model.center.size(), " features, but got ",
         features.cols(), "; use the steps that came before it in training");
  }
  require_finite_rows(features, "feature row");
  Matrix result = (features.rowwise() - model.center) * model.factors.asDiagonal();
  if (model.weights.size() > 0) result = product(result, model.weights.transpose());
  result.rowwise() += model.offset;
  return result;
}

Indices predict(const LinearModel& model, const MatrixView& features) {
  const Matrix scores = transform(model, features);
  Indices classes(scores.rows());
  for (Index i = 0; i < scores.rows(); ++i) {
    scores.row(i).maxCoeff(&classes[i]);
    if (scores.cols() == 1) classes[i] = scores(i, 0) > 0 ? 1 : 0;
  }
  return classes;
}

}  // namespace riemetric
