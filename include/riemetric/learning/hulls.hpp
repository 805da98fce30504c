// Distances between the hulls of sets (Cevikalp and Triggs, CVPR 2010). Nothing is trained.
#pragma once

#include "riemetric/core/feature_scale.hpp"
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

  static constexpr auto fields() {
    using Self = HullOptions;
    return std::tuple{field("convex", &Self::convex),
                      field("kernel_variance", &Self::kernel_variance),
                      field("energy", &Self::energy), field("penalty", &Self::penalty)};
  }
};

struct HullDistances {
  Matrix distances;       ///< Not squared: (queries, gallery).
  Index unconverged = 0;  ///< The pairs whose SVM stopped at its limit of iterations.
};

HullDistances hull_distances(FrameSets queries, FrameSets gallery, const HullOptions& options = {});

struct HullModel {
  HullOptions options;
  FeatureScale scale;

  static constexpr std::string_view kType = "HullModel";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = HullModel;
    return std::tuple{field("options", &Self::options), added_field("scale", &Self::scale)};
  }
};

/// Checks that the method takes these sets. With `uses_kernel`, a kernel variance of 0 becomes the
/// mean squared distance between their frames.
HullModel fit_hulls(FrameSets sets, HullOptions options = {}, bool uses_kernel = false);

HullDistances hull_distances(const HullModel& model, FrameSets queries, FrameSets gallery);

/// The mean squared distance between all frames, which is the default σ².
double mean_squared_frame_distance(FrameSets sets);

/// Throws InputError naming a set too long for the methods that compare all pairs of its frames.
void require_short_sets(FrameSets sets);

}  // namespace riemetric
