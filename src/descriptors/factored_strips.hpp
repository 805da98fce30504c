// The intrinsic normalisation of strips that come as Cholesky factors.
#pragma once

#include "riemetric/core/features.hpp"

namespace riemetric {

/// For each strip, the inverse factor of its affine-invariant mean over evenly spaced rows.
MatrixBatch fit_strip_whiteners(const FeatureView& block, Index strips);

/// Replaces each factor L by the half-vector of log(W L Lᵀ Wᵀ), less its trace.
void whiten_strips(const MatrixBatch& whiteners, const FeatureSpan& block);

}  // namespace riemetric
