#include "riemetric/descriptors/subspaces.hpp"

#include "descriptors/principal_axes.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {

ManifoldBatch span_subspaces(FrameSets sets, const SubspaceOptions& options) {
  const Index features = common_feature_count(sets, 1);
  if (options.rank < 1 || options.rank > features) {
    fail("Subspaces: rank must be from 1 to the ", features, " features, not ", options.rank);
  }
  ManifoldBatch points = allocate_low_rank({.manifold = Manifold::grassmann, .order = features},
                                           Indices(sets.size(), options.rank));
  parallel_for(std::ssize(sets), kSetsPerTask, [&](Index begin, Index end) {
    std::vector<SetMoments> moments;
    for (Index i = begin; i < end; ++i) moments.push_back(moments_of(sets, i, options.center));
    const std::vector<Eigensystem> axes = principal_axes(std::move(moments), options.rank);
    for (Index i = begin; i < end; ++i) {
      const Matrix& basis = axes[i - begin].vectors;
      const Index missing = options.rank - basis.rows();
      if (missing > 0 && !options.allow_lower_rank) {
        fail("Subspaces: set ", i, " has ", sets[i].count, " frames that span ", basis.rows(),
             " dimension(s), fewer than the rank of ", options.rank,
             "; lower the rank, or add frames that are not identical");
      }
      const Index first = points.offsets[i];
      points.weights.segment(first, options.rank) << Vector::Ones(basis.rows()),
          Vector::Zero(missing);
      if (basis.rows() > 0) points.vectors.middleRows(first, basis.rows()) = basis;
      points.vectors.middleRows(first + basis.rows(), missing).setZero();
    }
  });
  return points;
}

}  // namespace riemetric
