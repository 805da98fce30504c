// Distances between the hulls of sets (Cevikalp and Triggs, CVPR 2010). Nothing is trained.
#pragma once

#include "riemetric/core/record.hpp"
#include "riemetric/descriptors/frame_set.hpp"

namespace riemetric {

struct HullOptions {
  /// CHISD: between convex hulls. Otherwise AHISD: between affine hulls.
  bool convex = false;
  /// σ² of the kernel exp(−‖x − y‖²/2σ²), or 0 for the frames themselves.
  double kernel_variance = 0;
  double energy = 0.98;  ///< The share of variance that an affine hull keeps.
  /// The penalty of the SVM that separates convex hulls. Where it binds, the distance is between
  /// the reduced hulls that it allows, which are smaller.
  double penalty = 100;

  RIEMETRIC_FIELDS(convex, kernel_variance, energy, penalty)
};

struct HullDistances {
  Matrix distances;       ///< Not squared: (queries, gallery).
  Index unconverged = 0;  ///< The pairs whose SVM stopped at its limit of iterations.
};

HullDistances hull_distances(FrameSets queries, FrameSets gallery, const HullOptions& options = {});

/// The mean squared distance between all frames, which is the default σ².
double mean_squared_frame_distance(FrameSets sets);

/// Throws InputError naming a set too long for the methods that compare all pairs of its frames.
void require_short_sets(FrameSets sets);

}  // namespace riemetric
