#include "riemetric/learning/kernel_discriminant.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "riemetric/core/error.hpp"
#include "riemetric/core/features.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/learning/neighbors.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// One row per class, with 1 on its members.
Matrix indicators(const std::vector<Indices>& classes, Index count) {
  Matrix rows = Matrix::Zero(std::ssize(classes), count);
  for (Index c = 0; c < rows.rows(); ++c) {
    rows.row(c)(classes[c]).setOnes();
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
  const Eigensystem system = symmetric_eigen(centered_kernel(kernel));
  const auto& [values, vectors] = system;
  Matrix y(classes.size(), kernel.rows());
  for (Index k = 0; k < y.cols(); ++k) {
    for (Index c = 0; c < y.rows(); ++c)
      y(c, k) = std::transform_reduce(classes[c].begin(), classes[c].end(), 0.0, std::plus(),
                                      [&](Index i) { return system.vectors(k, i); }) /
                std::sqrt(classes[c].size());
  }
  const Vector damping = (values.array().square() + ridge).inverse();
  // The constant vector has the shortfall 1, the largest possible. It is left out exactly.
  // The reflection that takes it to the first axis turns the other rows into contrasts.
  Matrix normal(1, y.rows());
  for (Index c = 0; c < y.rows(); ++c) normal(0, c) = std::sqrt(classes[c].size());
  normal(0, 0) += normal.norm();
  normal.normalize();
  Matrix contrasts = y.bottomRows(y.rows() - 1);
  multiply(normal.rightCols(y.rows() - 1).transpose(), product(normal, y), contrasts, -2, 1);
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
  Matrix y = indicators(classes, n);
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

Matrix within_factor(Matrix within) {
  auto factor = cholesky(std::move(within));
  if (!factor) fail("the scatter within classes is singular; raise regularization");
  return std::move(*factor);
}

/// The scatter between classes is BᵀB with a row per class. If the one within is L Lᵀ, the
/// solutions are L⁻ᵀ times the right singular vectors of B L⁻ᵀ.
DiscriminantModel fit_gda(const MatrixView& kernel, Labels labels,
                          const std::vector<Indices>& classes, double ridge) {
  Matrix between(classes.size(), kernel.rows());
  OuterSum within(kernel.rows());
  Vector mean = Vector::Zero(kernel.rows());
  for (Index i = 0; i < kernel.rows(); ++i) mean += kernel.row(i) / kernel.rows();
  for (Index c = 0; c < between.rows(); ++c) {
    Matrix rows = kernel(classes[c], Eigen::all);
    between.row(c) = std::sqrt(rows.rows()) * (center_rows(rows) - mean);
    within.add(rows, 1);
  }
  Matrix ridged = within.finish();
  ridged.diagonal().array() += ridge;
  const Matrix factor = within_factor(std::move(ridged));
  solve_lower(factor, Solve::right_transposed, between);
  const auto [squares, left] = symmetric_eigen(gram(between));
  const Index kept = between.rows() - 1;
  // A direction that the kernel does not reach is left at zero.
  const Vector scales =
      (squares.array() > 1e-14 * squares[kept]).select(squares.cwiseSqrt().cwiseInverse(), 0);
  Matrix vectors =
      product(Matrix((scales.asDiagonal() * left).bottomRows(kept).colwise().reverse()), between);
  solve_lower(factor, Solve::right, vectors);
  return anchored_on_training(std::move(vectors), kernel, labels);
}

}  // namespace

std::vector<Indices> at_least_two_classes(Labels labels, Index count) {
  require_label_count(labels, count, "y");
  std::vector<Indices> classes = group_by(labels);
  if (classes.size() < 2) fail("the training data has one class only, or none; add another class");
  return classes;
}

void require_kernel_order(Index count) {
  if (count > kLargestOrder) {
    fail("a kernel method on ", count, " training items is above the limit of ", kLargestOrder,
         "; use RMML, whose training is linear in them");
  }
  require_memory(7 * 8.0 * count * count, "a kernel method on this many items");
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
  const Matrix vectors =
      generalized_eigen(std::move(between), within_factor(std::move(within))).vectors;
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

void DiscriminantModel::validate() const {
  const Index dimension = coefficients.rows();
  require_fitting_fields(coefficients.size() > 0 && offset.size() == dimension &&
                             anchors.cols() == dimension &&
                             anchors.rows() == std::ssize(anchor_labels),
                         "a discriminant");
}

}  // namespace riemetric
