// Projection metric learning (Huang, Wang, Shan and Chen, CVPR 2015).
//
// It learns a map W to fewer dimensions, and measures k − ‖QᵢᵀQⱼ‖² between orthonormal bases Q of
// the mapped subspaces. Each round fixes M = (mean of similar Δ²) − α (mean of dissimilar Δ²) and
// takes a few bounded steps down tr(WᵀW M WᵀW), which has no useful minimum for a fixed M.
// It stops, unconverged, before a round that would flatten a subspace.
#pragma once

#include "riemetric/learning/rmml_pairs.hpp"
#include "riemetric/optimize/conjugate_gradient.hpp"

namespace riemetric {

struct PmlOptions {
  Index dimension = 0;  ///< 0 means half of the features.
  double alpha = 0.2;
  Index rounds = 10;

  static constexpr auto fields() {
    using Self = PmlOptions;
    return std::tuple{field("dimension", &Self::dimension), field("alpha", &Self::alpha),
                      field("rounds", &Self::rounds)};
  }
};

struct PmlModel {
  Matrix projection;  ///< W: (dimension, features)
  /// Its history is the objective before and after the steps of each round. It falls within a
  /// round, but the new M of the next can raise it.
  Convergence convergence;

  static constexpr std::string_view kType = "PmlModel";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = PmlModel;
    return std::tuple{field("projection", &Self::projection),
                      field("convergence", &Self::convergence)};
  }
  void validate() const;
};

PmlModel fit_pml(const ManifoldBatch& subspaces, Labels labels, const PmlOptions& options = {});
PmlModel fit_pml(const ManifoldBatch& subspaces, PairList pairs, const PmlOptions& options = {});

Matrix pairwise_distance(const PmlModel& model, const ManifoldBatch& queries,
                         const ManifoldBatch& gallery);

/// Vectors whose squared Euclidean distance is that one.
Matrix transform(const PmlModel& model, const ManifoldBatch& subspaces);

/// tr(WᵀW M WᵀW).
Evaluation pml_objective(const Matrix& m, const Matrix& w);

}  // namespace riemetric
