#include "riemetric/storage/consistency.hpp"

#include <algorithm>

#include "riemetric/core/error.hpp"
#include "riemetric/descriptors/frame_features.hpp"
#include "riemetric/learning/gmml.hpp"
#include "riemetric/learning/mda.hpp"
#include "riemetric/learning/pml.hpp"
#include "riemetric/learning/reidentifier.hpp"
#include "riemetric/learning/rmml_online.hpp"
#include "riemetric/learning/set_classifier.hpp"
#include "riemetric/learning/spdml.hpp"

namespace riemetric {
namespace {

void expect(bool holds, const char* what) {
  if (!holds) fail("the fields of ", what, " do not fit together");
}

bool has_order(const Matrix& matrix, Index order) {
  return matrix.rows() == order && matrix.cols() == order;
}

bool shortens(const Matrix& projection) {
  return projection.rows() > 0 && projection.rows() <= projection.cols();
}

bool is_consistent(const Normalizer& block, const Normalizer& expected) {
  const Index order = block.whiteners.rows;
  if (block.kind != expected.kind || block.length != expected.length) return false;
  if (block.mean.size() != (block.kind == Normalization::extrinsic ? block.length : 0))
    return false;
  return block.kind != Normalization::intrinsic ||
         (block.whiteners.count() == expected.strips && block.whiteners.cols == order &&
          expected.strips * order * (order + 1) / 2 == block.length);
}

}  // namespace

void require_consistent(const DiscriminantModel& model) {
  const Index dimension = model.coefficients.rows();
  expect(model.coefficients.size() > 0 && model.offset.size() == dimension &&
             model.anchors.cols() == dimension &&
             model.anchors.rows() == std::ssize(model.anchor_labels),
         "a discriminant");
}

void require_consistent(const GmmlModel& model) { expect(shortens(model.factor), "GMML"); }

void require_consistent(const ImageModel& model) {
  expect(!model.parts.empty() &&
             std::ranges::equal(model.blocks, unfitted_blocks(model.parts), is_consistent),
         "an image descriptor");
}

void require_consistent(const ManifoldBatch& points) {
  const Index order = points.space.order;
  const Indices& offsets = points.offsets;
  const bool fits =
      points.is_low_rank()
          ? std::ssize(offsets) == points.shifts.size() + 1 && offsets.front() == 0 &&
                std::ranges::is_sorted(offsets) && offsets.back() == points.vectors.rows() &&
                points.weights.size() == points.vectors.rows() && points.vectors.cols() == order
          : points.dense.rows == order && points.dense.cols == order &&
                points.space.manifold == Manifold::spd;
  expect(order > 0 && fits, "a batch of points");
}

void require_consistent(const MdaModel& model) {
  expect(model.patches > 0 && model.patches <= kLargestOrder && shortens(model.projection), "MDA");
}

void require_consistent(const PmlModel& model) { expect(shortens(model.projection), "PML"); }

void require_consistent(const ReidentifierModel& model) {
  expect(descriptor_length(model.descriptor.parts) == model.xqda.mean.size(), "a Reidentifier");
}

void require_consistent(const RmmlModel& model) {
  expect(model.space.order > 0 && has_order(model.metric, model.space.order), "RMML");
}

void require_consistent(const RmmlStatistics& statistics) {
  for (const GroupSums& group : statistics.classes) {
    expect(group.count > 0 && group.count < Index{1} << 31U &&
               has_order(group.mean, statistics.space.order) &&
               has_order(group.pair_sum, statistics.space.order),
           "RMML's sums");
  }
}

void require_consistent(const SetClassifierModel& model) {
  const Indices& shape = model.frame_shape;
  bool fits = shape.size() == 3 && model.features > 0 && model.features < Index{1} << 31U &&
              model.peak > 0 && std::ssize(model.terms) == 2 * model.scales.size();
  if (fits && shape[0] != 0) {
    fits = std::ranges::min(shape) > 0 && 1.0 * shape[0] * shape[1] * shape[2] == model.features &&
           model.scales.size() == (shape[2] == 3 ? 3 : 2);
  } else if (fits) {
    const Index views = model.neighbors.empty() ? 1 : 2;
    fits =
        model.scales.size() == views &&
        std::ssize(model.neighbors) == (views - 1) * kNeighborsPerFeature * model.features &&
        std::ranges::all_of(model.neighbors, [&](Index j) { return j >= 0 && j < model.features; });
  }
  for (const KernelTerm& term : model.terms) {
    fits = fits && term.training.count() == model.discriminant.coefficients.cols();
  }
  expect(fits, "a SetClassifier");
}

void require_consistent(const SpdmlModel& model) { expect(shortens(model.projection), "SPDML"); }

void require_consistent(const XqdaModel& model) {
  const FeatureView basis = view_of(model.basis);
  expect(basis.rows() > 0 && basis.cols() > 0 && basis.cols() == model.mean.size() &&
             model.signs.size() == basis.rows() &&
             (model.mixing.size() == 0 || has_order(model.mixing, basis.rows())),
         "XQDA");
}

}  // namespace riemetric
