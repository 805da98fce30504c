// Log-Euclidean metric learning (Huang, Wang, Shan, Li and Chen, ICML 2015).
//
// It learns RMML's form of distance, tr(Q (Tᵢ − Tⱼ)²), by Bregman projections that keep Q near I
// while drawing similar pairs below one bound and dissimilar pairs above another.
#pragma once

#include "riemetric/learning/rmml_pairs.hpp"
#include "riemetric/optimize/conjugate_gradient.hpp"

namespace riemetric {

struct LemlOptions {
  double eta = 1;     ///< The weight of the bounds against staying near I.
  double zeta = 0.1;  ///< The bounds lie this many standard deviations from the mean distance.
  Index max_sweeps = 3;
  /// Beyond this many pairs of one kind, a seeded sample of about that size is used.
  Index max_pairs = 5000;

  static constexpr auto fields() {
    using Self = LemlOptions;
    return std::tuple{field("eta", &Self::eta), field("zeta", &Self::zeta),
                      field("max_sweeps", &Self::max_sweeps), field("max_pairs", &Self::max_pairs)};
  }
};

struct LemlModel {
  RmmlModel learned;
  Convergence convergence;  ///< Its history is each sweep's relative change of the multipliers.

  static constexpr std::string_view kType = "LemlModel";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = LemlModel;
    return std::tuple{field("learned", &Self::learned), field("convergence", &Self::convergence)};
  }
};

LemlModel fit_leml(const ManifoldBatch& points, Labels labels, const LemlOptions& options = {});
LemlModel fit_leml(const ManifoldBatch& points, PairList pairs, const LemlOptions& options = {});

}  // namespace riemetric
