#pragma once

#include "riemetric/descriptors/frame_set.hpp"
#include "riemetric/geometry/manifold_batch.hpp"

namespace riemetric {

struct SubspaceOptions {
  Index rank = 10;
  bool center = false;  ///< Subtracts each set's mean frame first.
  /// Lets a set that spans fewer dimensions keep those, where it would otherwise be an error.
  bool allow_lower_rank = false;

  static constexpr std::string_view kType = "SubspaceOptions";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = SubspaceOptions;
    return std::tuple{field("rank", &Self::rank), field("center", &Self::center),
                      field("allow_lower_rank", &Self::allow_lower_rank)};
  }
};

/// The span of each set's leading singular vectors, as a point of the Grassmann manifold.
ManifoldBatch span_subspaces(FrameSets sets, const SubspaceOptions& options = {});

}  // namespace riemetric
