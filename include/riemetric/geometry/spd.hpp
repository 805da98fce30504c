// Distances, geodesics and means of symmetric positive definite matrices, with pyRiemann's names
// and conventions. Batches pair up as in batch_algebra.hpp, and every tolerance is relative.
#pragma once

#include <array>

#include "riemetric/core/matrix.hpp"
#include "riemetric/core/record.hpp"
#include "riemetric/linalg/factors.hpp"

namespace riemetric {

enum class MetricKind {
  riemann,       ///< ‖log A^−½ B A^−½‖
  logeuclid,     ///< ‖log A − log B‖
  euclid,        ///< ‖A − B‖
  logdet,        ///< The root of log det((A + B)/2) − ½ log det AB.
  wasserstein,   ///< The root of tr(A + B − 2 (B^½ A B^½)^½).
  logchol,       ///< Euclidean between Cholesky factors with the logarithm of their diagonal.
  harmonic,      ///< ‖A⁻¹ − B⁻¹‖
  kullback,      ///< ½ (tr B⁻¹A − n + log det B − log det A), which is not symmetric.
  kullback_sym,  ///< The sum of that in both directions.
  poweuclid      ///< ‖Aᵖ − Bᵖ‖ / |p|
};

constexpr auto names_of(MetricKind) {
  return std::array{"riemann", "logeuclid", "euclid",   "logdet",       "wasserstein",
                    "logchol", "harmonic",  "kullback", "kullback_sym", "poweuclid"};
}

struct Metric {
  MetricKind kind = MetricKind::riemann;
  double power = 1;  ///< The p of poweuclid, where 0 means logeuclid.

  RIEMETRIC_FIELDS(kind, power)
};

/// The distance of each pair.
Vector distance(BatchView a, BatchView b, Metric metric = {}, bool squared = false);

/// The distance from each x to each y. Beyond the result, it needs memory for one factor or one
/// mapped copy of each matrix.
Matrix pairwise_distance(BatchView x, BatchView y, Metric metric = {}, bool squared = false);

/// The same within one batch, at half the cost.
Matrix pairwise_distance(BatchView x, Metric metric = {}, bool squared = false);

/// The point at position `alpha` on the geodesic from A (0) to B (1). The divergences have none.
MatrixBatch geodesic(BatchView a, BatchView b, double alpha, Metric metric = {});

/// The nearest symmetric matrix whose eigenvalues are at least `floor` times the largest in size.
MatrixBatch nearest_sym_pos_def(BatchView matrices, double floor = 1e-6);

struct MeanOptions {
  Vector weights;  ///< Not negative. Empty for equal weights.
  /// riemann, logdet and wasserstein iterate until the residual is at most this.
  double tolerance = 1e-8;
  Index max_iterations = 50;
  Matrix start;  ///< Empty for the arithmetic mean.

  RIEMETRIC_FIELDS(weights, tolerance, max_iterations, start)
};

struct MeanSummary {
  Matrix mean;
  /// The norm of the whitened gradient at `mean`; for wasserstein, of the last relative change.
  double residual = 0;
  Index iterations = 0;
  bool converged = true;

  RIEMETRIC_FIELDS(mean, residual, iterations, converged)
};

/// The M that minimises Σ wᵢ d(Xᵢ, M)², or for the two Kullback divergences, Σ wᵢ d(Xᵢ, M).
MeanSummary mean(BatchView matrices, Metric metric = {}, const MeanOptions& options = {});

/// The riemann mean of matrices whose factors are at hand. It needs options.start.
MeanSummary mean_riemann(const Factors& factors, const MeanOptions& options);

/// The options with weights that sum to 1, and with a start.
MeanOptions completed(MeanOptions options, BatchView matrices);

}  // namespace riemetric
