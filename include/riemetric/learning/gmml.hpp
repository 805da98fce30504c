// Geometric mean metric learning for vectors (Zadeh, Hosseini and Sra, ICML 2016):
// d(x, y) = (x − y)ᵀ A (x − y), with A from the solver that RMML uses.
#pragma once

#include <optional>

#include "riemetric/core/features.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

struct GmmlOptions {
  /// The weight of P. Nothing chooses it by five-fold cross-validation of `neighbors` neighbours.
  std::optional<double> t = 0.5;
  /// Added to both diagonals, as a share of the mean variance between classes.
  double regularization = 1e-6;
  Index neighbors = 1;

  RIEMETRIC_FIELDS(t, regularization, neighbors)
};

struct GmmlModel {
  Matrix factor;  ///< A = factorᵀ · factor
  double t = 0;

  RIEMETRIC_FIELDS(factor, t)
};

/// P and N are means over all pairs, formed in time linear in the number of rows.
GmmlModel fit_gmml(const FeatureView& features, Labels labels, const GmmlOptions& options = {});

/// Coordinates in which the metric is Euclidean.
Matrix transform(const GmmlModel& model, const FeatureView& features);

/// Squared distances: (queries, gallery).
Matrix pairwise_distance(const GmmlModel& model, const FeatureView& queries,
                         const FeatureView& gallery);

}  // namespace riemetric
