#include "riemetric/descriptors/frame_projection.hpp"

#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {

Matrix fit_frame_projection(FrameSets sets, Index dimension) {
  const Index features = common_feature_count(sets, 1);
  if (dimension < 1) fail("FramePCA: n_components must be positive, not ", dimension);
  if (features > kLargestOrder)
    fail("FramePCA: frames of ", features, " features are above the limit of ", kLargestOrder);
  OuterSum sum(features);
  for (Index i = 0; i < std::ssize(sets); ++i) sum.add(finite_frames(sets, i), 1.0 / sets[i].count);
  return symmetric_eigen(sum.finish())
      .vectors.bottomRows(std::min(dimension, features))
      .colwise()
      .reverse();
}

std::vector<Matrix> project_frames(const MatrixView& axes, FrameSets sets) {
  if (common_feature_count(sets, 1) != axes.cols()) {
    fail("FramePCA was fitted on ", axes.cols(), " features, but the sets have ", sets[0].features);
  }
  std::vector<Matrix> projected(sets.size());
  parallel_for(std::ssize(sets),
               [&](Index i) { projected[i] = product(finite_frames(sets, i), axes.transpose()); });
  return projected;
}

void FrameProjection::validate() const { require_fitting_fields(axes.size() > 0, "FramePCA"); }

}  // namespace riemetric
