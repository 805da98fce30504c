// Graph-embedding discriminant analysis on the Grassmann manifold (Harandi, Sanderson, Shirazi and
// Lovell, CVPR 2011).
#pragma once

#include "riemetric/geometry/manifold_batch.hpp"
#include "riemetric/learning/kernel_discriminant.hpp"

namespace riemetric {

/// ‖YᵢᵀYⱼ‖² + κ·σ_max(YᵢᵀYⱼ). The second term need not be positive definite.
Matrix ggda_kernel(const ManifoldBatch& rows, const ManifoldBatch& columns, double kappa);

/// With graphs W_w and W_b of the nearest items within and between classes, and their degrees D,
/// it keeps the top C − 1 solutions of K(D_b − W_b + βW_w)K a = θ K D_w K a.
DiscriminantModel fit_ggda(const MatrixView& kernel, Labels labels, Index neighbors = 4,
                           double beta = 100);

}  // namespace riemetric
