#include "riemetric/learning/kernel_discriminant.hpp"

#include <algorithm>
#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/core/features.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/learning/neighbors.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// One row per class, with size^exponent on its members.
Matrix indicators(const std::vector<Indices>& classes, Index count, double exponent) {
  Matrix rows = Matrix::Zero(std::ssize(classes), count);
  for (Index c = 0; c < rows.rows(); ++c) {
    rows.row(c)(classes[c]).setConstant(std::pow(classes[c].size(), exponent));
  }
  return rows;
}

void subtract_row_means(Matrix& rows) {
  for (auto row : rows.rowwise()) row.array() -= row.mean();
}

DiscriminantModel anchored_on_training(Matrix coefficients, const MatrixView& kernel,
                                       Labels labels) {
  Matrix anchors = product(kernel, coefficients.transpose());
  const Vector offset = -center_rows(anchors);
  return {std::move(coefficients), offset, std::move(anchors), {labels.begin(), labels.end()}};
}

/// E = YᵀY for orthonormal indicators Y, so a = (K̃² + r)⁻¹K̃ Yᵀz, where z solves a problem with one
/// row per class. Its eigenvalues are all close to 1, so their distance from 1 is what is solved.
Matrix lda_coefficients(const MatrixView& kernel, const std::vector<Indices>& classes,
                        double ridge) {
  const auto [values, vectors] = symmetric_eigen(centered_kernel(kernel));
  const Matrix y = product(indicators(classes, kernel.rows(), -0.5), vectors.transpose());
  const Vector damping = (values.array().square() + ridge).inverse();
  // The constant vector has the shortfall 1, the largest possible. It is left out exactly.
  Matrix sizes(1, y.rows());
  for (Index c = 0; c < y.rows(); ++c) sizes(0, c) = std::sqrt(classes[c].size());
  const Matrix contrasts =
      product(symmetric_eigen(gram(sizes.transpose())).vectors.topRows(y.rows() - 1), y);
  const Matrix shortfall = gram(Matrix(contrasts * (ridge * damping).cwiseSqrt().asDiagonal()));
  Matrix a = product(symmetric_eigen(shortfall).vectors, contrasts) *
             values.cwiseProduct(damping).asDiagonal();
  // A direction that the kernel does not reach has no length, and is left at zero.
  const Vector squares = (a.cwiseAbs2() * values.asDiagonal()).rowwise().sum().transpose();
  for (Index k = 0; k < a.rows(); ++k) {
    a.row(k) *= squares[k] > 1e-14 * squares.maxCoeff() ? 1 / std::sqrt(squares[k]) : 0;
  }
  a = product(a, vectors);
  subtract_row_means(a);
  return a;
}

DiscriminantModel fit_pls(const MatrixView& kernel, Labels labels,
                          const std::vector<Indices>& classes, Index components) {
  const Index n = kernel.rows();
  const Index count = std::ssize(classes);
  const Matrix centered = centered_kernel(kernel);
  Matrix y = indicators(classes, n, 0);
  const Vector priors = y.rowwise().mean().transpose();
  subtract_row_means(y);
  // With Y and the scores deflated, deflating K̃ as well would change nothing.
  Matrix residual = y;
  Matrix residual_kernel = product(y, centered);
  const Index most = std::min(components > 0 ? components : 2 * count, n - 1);
  Matrix weights(most, n);
  Matrix scores(most, n);
  Index found = 0;
  for (double first = 0; found < most; ++found) {
    InterruptScope::poll();
    const auto [values, vectors] = symmetric_eigen(product(residual_kernel, residual.transpose()));
    first = std::max(first, values[count - 1]);
    if (values[count - 1] <= 1e-14 * first) break;
    weights.row(found) = product(vectors.bottomRows(1), residual).normalized();
    Matrix score = product(weights.middleRows(found, 1), centered);
    for (Index k = 0; k < found; ++k) score -= score.row(0).dot(scores.row(k)) * scores.row(k);
    scores.row(found) = score = score.normalized();
    const Matrix loadings = product(residual, score.transpose());
    multiply(loadings, score, residual, -1, 1);
    multiply(loadings, product(score, centered), residual_kernel, -1, 1);
  }
  // The coefficients are Y Θᵀ (U K̃ Θᵀ)⁻¹ U, and U K̃ Θᵀ is lower triangular.
  const auto u = weights.topRows(found);
  const auto theta = scores.topRows(found);
  Matrix regression = product(y, theta.transpose());
  solve_lower(product(product(u, centered), theta.transpose()), Solve::right, regression);
  DiscriminantModel model = anchored_on_training(product(regression, u), kernel, labels);
  model.offset += priors;
  // The nearest corner of the simplex is the class with the largest score.
  model.anchors = Matrix::Identity(count, count);
  model.anchor_labels.clear();
  for (const Indices& members : classes) model.anchor_labels.push_back(labels[members.front()]);
  return model;
}

DiscriminantModel fit_gda(const MatrixView& kernel, Labels labels,
                          const std::vector<Indices>& classes, double ridge) {
  OuterSum between(kernel.rows());
  OuterSum within(kernel.rows());
  const Vector mean = kernel.colwise().mean();
  for (const Indices& members : classes) {
    Matrix rows = kernel(members, Eigen::all);
    between.add(center_rows(rows) - mean, members.size());
    within.add(rows, 1);
  }
  Matrix ridged = within.finish();
  ridged.diagonal().array() += ridge;
  return discriminant_from_scatters(kernel, labels, between.finish(), std::move(ridged));
}

}  // namespace

std::vector<Indices> at_least_two_classes(Labels labels, Index count) {
  require_label_count(labels, count, "y");
  std::vector<Indices> classes = group_by(labels);
  if (classes.size() < 2) fail("the training data has one class only, or none; add another class");
  return classes;
}

Matrix centered_kernel(const MatrixView& kernel) {
  Matrix centered = kernel;
  center_rows(centered);
  subtract_row_means(centered);
  return centered;
}

DiscriminantModel discriminant_from_scatters(const MatrixView& kernel, Labels labels,
                                             Matrix between, Matrix within) {
  const Index kept = std::ssize(at_least_two_classes(labels, kernel.rows())) - 1;
  const auto factor = cholesky(std::move(within));
  if (!factor) fail("the scatter within classes is singular; raise regularization");
  const Matrix vectors = generalized_eigen(std::move(between), *factor).vectors;
  return anchored_on_training(vectors.bottomRows(kept).colwise().reverse(), kernel, labels);
}

DiscriminantModel fit_discriminant(const MatrixView& kernel, Labels labels,
                                   const DiscriminantOptions& options) {
  const std::vector<Indices> classes = at_least_two_classes(labels, kernel.rows());
  if (kernel.cols() != kernel.rows()) fail("the training kernel must be square");
  require_finite_rows(kernel, "kernel row");
  if (!std::isfinite(options.regularization) || options.regularization <= 0) {
    fail("regularization must be positive, not ", options.regularization);
  }
  if (options.components < 0) fail("n_components must be positive, not ", options.components);
  if (centered_kernel(kernel).trace() <= 1e-13 * kernel.trace()) {
    fail("all training items are the same under this kernel; check the input");
  }
  if (options.method == Discriminant::pls)
    return fit_pls(kernel, labels, classes, options.components);
  if (options.method == Discriminant::gda)
    return fit_gda(kernel, labels, classes, options.regularization);
  return anchored_on_training(lda_coefficients(kernel, classes, options.regularization), kernel,
                              labels);
}

Matrix transform(const DiscriminantModel& model, const MatrixView& kernel) {
  if (kernel.cols() != model.coefficients.cols()) {
    fail("the kernel has ", kernel.cols(), " columns for ", model.coefficients.cols(),
         " training items");
  }
  return product(kernel, model.coefficients.transpose()).rowwise() + model.offset;
}

Indices predict(const DiscriminantModel& model, const MatrixView& kernel) {
  return vote(squared_distances(transform(model, kernel), model.anchors), model.anchor_labels);
}

}  // namespace riemetric
