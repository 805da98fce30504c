// SPD matrices as vectors in the tangent space at a reference C, laid out by `upper`.
//
//   riemann     log(C^−½ X C^−½), whose norm is the distance from C
//   logeuclid   the derivative of exp at log C, applied to log X − log C
//   euclid      X − C
#pragma once

#include "riemetric/geometry/spd.hpp"

namespace riemetric {

/// (count, n(n + 1)/2)
Matrix tangent_space(BatchView matrices, const Matrix& reference,
                     MetricKind kind = MetricKind::riemann);

/// The inverse of tangent_space.
MatrixBatch untangent_space(const MatrixView& vectors, const Matrix& reference,
                            MetricKind kind = MetricKind::riemann);

struct CenteredTangents {
  MeanSummary reference;
  Matrix vectors;
};

/// The mean, and the tangent vectors there. For riemann, both use one factorisation.
CenteredTangents tangent_space_at_mean(BatchView matrices, Metric mean_metric, MetricKind kind,
                                       const MeanOptions& options = {});

}  // namespace riemetric
