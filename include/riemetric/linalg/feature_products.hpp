// Products with a large table X of features, in the precision in which X is stored.
#pragma once

#include "riemetric/core/features.hpp"

namespace riemetric {

/// (X − mean)(X − mean)ᵀ: (items, items).
Matrix centered_gram(const FeatureView& x, const Vector& mean);

/// (X − mean) Dᵀ for directions in the rows of D: (items, directions).
Matrix project(const FeatureView& x, const Vector& mean, const MatrixView& directions);

/// C (X − X̄), where X̄ is the mean row of X: (rows of C, features).
Matrix combine_centered_rows(Matrix coefficients, const FeatureView& x);

}  // namespace riemetric
