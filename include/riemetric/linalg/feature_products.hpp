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

/// (X − mean) Dᵀ for directions in the rows of D: (items, directions).
Matrix project(const FeatureView& x, const Vector& mean, const MatrixView& directions);

/// [I, trailing] (X[rows] − mean).
Matrix combine_rows(const Matrix& trailing, const FeatureView& x, const Indices& rows,
                    const Vector& mean);

}  // namespace riemetric
