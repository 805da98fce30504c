#include "riemetric/geometry/tangent_space.hpp"

#include <cmath>

#include "riemetric/core/choice.hpp"
#include "riemetric/core/features.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/matrix_functions.hpp"

namespace riemetric {
namespace {

constexpr std::string_view kReference = "the reference matrix";

void require_supported(MetricKind kind, BatchView matrices, const Matrix& reference) {
  if (kind != MetricKind::riemann && kind != MetricKind::logeuclid && kind != MetricKind::euclid) {
    fail("there is no tangent map for '", choice_name(kind),
         "'; use 'riemann', 'logeuclid' or 'euclid'");
  }
  broadcast_count(matrices, as_batch(reference));
}

MatrixBatch shifted(MatrixBatch matrices, const Matrix& offset) {
  for (Index i = 0; i < matrices.count(); ++i) matrices[i] += offset;
  return matrices;
}

/// Applies the derivative of exp at `logarithm`, or its inverse. In the eigenbasis it multiplies
/// entry (i, j) by the divided difference of exp between the two eigenvalues.
MatrixBatch through_exp_derivative(BatchView directions, const Matrix& logarithm, bool inverse) {
  const Eigensystem system = symmetric_eigen(logarithm);
  const Matrix slopes =
      Matrix::NullaryExpr(logarithm.rows(), logarithm.rows(), [&](Index i, Index j) {
        const double gap = system.values[i] - system.values[j];
        const double slope = std::exp(system.values[j]) * (gap == 0 ? 1 : std::expm1(gap) / gap);
        return inverse ? 1 / slope : slope;
      });
  MatrixBatch rotated = congruence(as_batch(system.vectors), directions);
  for (Index i = 0; i < rotated.count(); ++i) rotated[i].array() *= slopes.array();
  return congruence(as_batch(system.vectors), rotated, true);
}

Matrix riemann_vectors(const Factors& factors, const Matrix& reference) {
  return factors.log_vectors(matrix_function(power_map(-0.5), reference, kReference));
}

}  // namespace

Matrix tangent_space(BatchView matrices, const Matrix& reference, MetricKind kind) {
  require_supported(kind, matrices, reference);
  if (kind == MetricKind::riemann) return riemann_vectors(Factors(matrices, "matrix"), reference);
  if (kind == MetricKind::euclid) {
    require_symmetric(matrices, "matrix");
    require_symmetric(as_batch(reference), kReference);
    return upper(matrices).rowwise() - upper(as_batch(reference)).row(0);
  }
  const Matrix logarithm = matrix_function(kLog, reference, kReference);
  return upper(through_exp_derivative(
      shifted(matrix_function(kLog, matrices, "matrix"), -logarithm), logarithm, false));
}

MatrixBatch untangent_space(const MatrixView& vectors, const Matrix& reference, MetricKind kind) {
  require_finite_rows(vectors, "tangent vector");
  MatrixBatch directions = unupper(vectors);
  require_supported(kind, directions, reference);
  if (kind == MetricKind::euclid) {
    require_symmetric(as_batch(reference), kReference);
    return shifted(std::move(directions), reference);
  }
  if (kind == MetricKind::riemann) {
    const Matrix root = matrix_function(power_map(0.5), reference, kReference);
    return congruence(as_batch(root), matrix_function(kExp, directions, "tangent vector"));
  }
  const Matrix logarithm = matrix_function(kLog, reference, kReference);
  return matrix_function(kExp,
                         shifted(through_exp_derivative(directions, logarithm, true), logarithm),
                         "tangent vector");
}

CenteredTangents tangent_space_at_mean(BatchView matrices, Metric mean_metric, MetricKind kind,
                                       const MeanOptions& options) {
  CenteredTangents result;
  if (mean_metric.kind == MetricKind::riemann && kind == MetricKind::riemann) {
    const Factors factors(matrices, "matrix");
    result.reference = mean_riemann(factors, completed(options, matrices));
    result.vectors = riemann_vectors(factors, result.reference.mean);
  } else {
    result.reference = mean(matrices, mean_metric, options);
    result.vectors = tangent_space(matrices, result.reference.mean, kind);
  }
  return result;
}

}  // namespace riemetric
