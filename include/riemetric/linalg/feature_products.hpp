// Products with a large table X of features, in the precision in which X is stored.
#pragma once

#include "riemetric/core/features.hpp"
#include "riemetric/core/groups.hpp"

namespace riemetric {

struct CenteredGram {
  Vector mean;
  Matrix gram;  ///< (X − mean)(X − mean)ᵀ
};

CenteredGram centered_gram(const FeatureView& x);

/// (X − mean) Dᵀ for directions in the rows of D: (items, directions). The mean may be empty.
Matrix project(const FeatureView& x, const Vector& mean, const FeatureView& directions);

/// A table of zeros with the columns and the precision of X.
FeatureTable zeros_like(const FeatureView& x, Index rows);

/// target += weights · (X − mean), for a target from `zeros_like`. The mean may be empty.
void add_combinations(const MatrixView& weights, const FeatureView& x, const Vector& mean,
                      FeatureTable& target);

/// [I, trailing] (X[rows] − mean).
FeatureTable combine_rows(const Matrix& trailing, const FeatureView& x, const Indices& rows,
                          const Vector& mean);

}  // namespace riemetric
