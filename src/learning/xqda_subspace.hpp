// XQDA without a matrix of the order of the samples or of the features: block Davidson iteration.
//
// It grows an orthonormal basis V and solves the small problem in its span. The residuals
// Σ_E v − θ (Σ_I + λI) v of the wanted directions are the next block. Each round reads X twice.
#pragma once

#include "learning/cross_view_pairs.hpp"
#include "riemetric/learning/xqda.hpp"

namespace riemetric {

struct XqdaSubspace {
  Vector mean;
  std::vector<FeatureTable> blocks;  ///< V, in the precision of the features.
  Matrix intra;                      ///< V (Σ_I + λI) Vᵀ
  Matrix extra;                      ///< V Σ_E Vᵀ
  bool converged = false;

  /// (X − mean) Vᵀ
  [[nodiscard]] Matrix coordinates(const FeatureView& x) const;
  /// rows · V
  [[nodiscard]] FeatureTable lift(const MatrixView& rows) const;
};

/// It has converged when each direction with θ > 1 meets the options' tolerance. It gives up once
/// the basis has `most_rows`.
XqdaSubspace find_xqda_subspace(const FeatureView& x, const XqdaPairs& pairs,
                                const XqdaOptions& options, Index most_rows);

/// Throws InputError for options out of range.
void require_valid(const XqdaOptions& options);

/// The Cholesky factor. Throws InputError if there is none.
Matrix scatter_factor(const Matrix& scatter);

}  // namespace riemetric
