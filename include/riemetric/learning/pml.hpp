// Projection metric learning (Huang, Wang, Shan and Chen, CVPR 2015).
//
// It learns a map W to fewer dimensions, and measures k − ‖QᵢᵀQⱼ‖² between orthonormal bases Q of
// the mapped subspaces. Each round fixes M = (mean of similar Δ²) − α (mean of dissimilar Δ²) and
// takes a few bounded steps down tr(WᵀW M WᵀW), which has no useful minimum for a fixed M.
// It stops, unconverged, before a round that would flatten a subspace.
#pragma once

#include "riemetric/learning/conjugate_gradient.hpp"
#include "riemetric/learning/rmml_pairs.hpp"

namespace riemetric {

struct PmlOptions {
  Index dimension = 0;  ///< 0 means half of the features.
  double alpha = 0.2;
  Index rounds = 10;

  RIEMETRIC_FIELDS(dimension, alpha, rounds)
};

struct PmlModel {
  Matrix projection;  ///< W: (dimension, features)
  /// Its history is the objective before and after the steps of each round. It falls within a
  /// round, but the new M of the next can raise it.
  Convergence convergence;

  RIEMETRIC_FIELDS(projection, convergence)
};

PmlModel fit_pml(const ManifoldBatch& subspaces, Labels labels, const PmlOptions& options = {});
PmlModel fit_pml(const ManifoldBatch& subspaces, PairList pairs, const PmlOptions& options = {});

Matrix pairwise_distance(const PmlModel& model, const ManifoldBatch& queries,
                         const ManifoldBatch& gallery);

/// tr(WᵀW M WᵀW).
Evaluation pml_objective(const Matrix& m, const Matrix& w);

}  // namespace riemetric
