// Manifold-manifold distance (Wang, Shan, Chen and Gao, CVPR 2008, IEEE TIP 2012).
//
// Each set is cut into nearly linear patches, each a mean and a principal subspace. With c the
// cosine between two means and σ the cosines between two subspaces, the distance between sets is
// that of their nearest patches. Nothing is trained.
#pragma once

#include "riemetric/core/record.hpp"
#include "riemetric/descriptors/frame_set.hpp"

namespace riemetric {

struct MmdOptions {
  double nonlinearity = 1.4;  ///< The largest mean ratio of graph to straight distances in a patch.
  double energy = 0.9;        ///< The share of a patch's variance that its subspace keeps.
  /// 2012: ((1 − c²) + (1 − mean σ²))^½. 2008: ½/c + ½/mean σ.
  Index year = 2012;

  static constexpr std::string_view kType = "MmdOptions";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = MmdOptions;
    return std::tuple{field("nonlinearity", &Self::nonlinearity), field("energy", &Self::energy),
                      field("year", &Self::year)};
  }
};

/// Checks the options, and that the method takes these sets. The options are the whole model.
MmdOptions fit_mmd(FrameSets sets, const MmdOptions& options = {});

Matrix mmd_distances(FrameSets queries, FrameSets gallery, const MmdOptions& options = {});

}  // namespace riemetric
