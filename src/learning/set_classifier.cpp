#include "riemetric/learning/set_classifier.hpp"

#include <algorithm>
#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/descriptors/frame_features.hpp"
#include "riemetric/descriptors/gaussian_embedding.hpp"
#include "riemetric/descriptors/subspaces.hpp"
#include "riemetric/geometry/embedded_metric.hpp"
#include "riemetric/learning/rmml.hpp"

namespace riemetric {
namespace {

constexpr Index kSmallestImageSide = 5;
constexpr Index kLargestLearnedOrder = 1025;

constexpr Index kFewestForContrasts = 32;
constexpr Index kMostForContrasts = 4096;

enum class View { values, edges, colors };

FrameShape shape_of(const SetClassifierModel& model) {
  return {model.frame_shape.at(0), model.frame_shape.at(1), model.frame_shape.at(2)};
}

/// The height and width of an image shrunk to about this many pixels.
std::pair<Index, Index> shrunk(FrameShape shape, double pixels) {
  const double factor = std::min(1.0, std::sqrt(pixels / (shape.height * shape.width)));
  return {std::max(1L, std::lround(factor * shape.height)),
          std::max(1L, std::lround(factor * shape.width))};
}

Matrix view_of(const Matrix& frames, View view, const SetClassifierModel& model) {
  const FrameShape shape = shape_of(model);
  if (shape.height == 0)
    return view == View::values ? frames : local_contrasts(frames, model.neighbors);
  if (view == View::colors) return color_histograms(frames);
  const auto [height, width] = shrunk(shape, view == View::values ? 400 : 4096);
  Matrix grey = grey_thumbnails(frames, shape, height, width);
  return view == View::values ? grey : orientation_histograms(grey, height, width);
}

std::vector<Matrix> view_all(const SetClassifierModel& model, FrameSets sets, Index view) {
  std::vector<Matrix> frames(sets.size());
  parallel_for(std::ssize(sets), [&](Index i) {
    frames[i] = view_of(finite_frames(sets, i) / model.peak, static_cast<View>(view), model);
  });
  return frames;
}

/// The Gaussians and the subspaces of one view.
std::array<ManifoldBatch, 2> describe_view(std::vector<Matrix> frames, Index view, double scale) {
  std::vector<FrameSet> sets;
  for (Matrix& set : frames) {
    set *= scale;
    // Frames that differ can still share a histogram. A faint variation keeps the Gaussian defined.
    if (view > 0 && (set.rowwise() - set.row(0)).isZero(1e-6)) set.row(0).array() += 1e-4;
    sets.push_back(as_frame_set(set));
  }
  const Index rank = std::clamp<Index>(sets[0].features / 2, 1, 10);
  return {embed_gaussians(sets), span_subspaces(sets, {.rank = rank, .allow_lower_rank = true})};
}

double peak_of(FrameSets sets) {
  double peak = 0;
  for (Index i = 0; i < std::ssize(sets); ++i) {
    peak = std::max(peak, finite_frames(sets, i).cwiseAbs().maxCoeff());
  }
  return peak > 0 ? peak : 1;
}

Matrix kernel_against_training(const SetClassifierModel& model, FrameSets sets) {
  if (common_feature_count(sets, 2) != model.features) {
    fail("SetClassifier was fitted on ", model.features, " features, but the sets have ",
         sets[0].features, "; use the same frame size");
  }
  if (const double ratio = peak_of(sets) / model.peak; ratio > 100) {
    fail("SetClassifier: the features are ", std::lround(ratio),
         " times larger than in training; use the same scale (uint8 counts as 0..1)");
  }
  Matrix kernel = Matrix::Zero(std::ssize(sets), model.discriminant.coefficients.cols());
  auto term = model.terms.begin();
  for (Index view = 0; view < model.scales.size(); ++view) {
    for (const auto& points :
         describe_view(view_all(model, sets, view), view, model.scales[view])) {
      kernel += term->weight * embedded_kernel(points, term->training, term->metric);
      ++term;
    }
  }
  return kernel;
}

}  // namespace

SetClassifierModel fit_set_classifier(FrameSets sets, Labels labels) {
  const Index count = std::ssize(sets);
  require_kernel_order(count);
  SetClassifierModel model{.features = common_feature_count(sets, 2), .peak = peak_of(sets)};
  const bool has_pairs = std::ssize(at_least_two_classes(labels, count)) < count;
  FrameShape shape = sets[0].shape;
  if (std::min(shape.height, shape.width) < kSmallestImageSide) shape = {};
  model.frame_shape = {shape.height, shape.width, shape.channels};
  if (shape.height == 0 && model.features >= kFewestForContrasts &&
      model.features <= kMostForContrasts) {
    model.neighbors = correlated_neighbors(view_all(model, sets, 0));
  }
  const bool has_edges = shape.height > 0 || !model.neighbors.empty();
  model.scales.resize(shape.channels == 3 ? 3 : (has_edges ? 2 : 1));

  Matrix kernel = Matrix::Zero(count, count);
  for (Index view = 0; view < model.scales.size(); ++view) {
    std::vector<Matrix> frames = view_all(model, sets, view);
    double mean_square = 0;
    for (const Matrix& set : frames) mean_square += set.squaredNorm() / set.size() / count;
    // vN-MLE depends on scale, and its constants suit pixels between 0 and 1.
    model.scales[view] = mean_square > 0 ? 0.5 / std::sqrt(mean_square) : 1;
    for (ManifoldBatch& points : describe_view(std::move(frames), view, model.scales[view])) {
      KernelTerm term{.training = std::move(points)};
      const PointSpace& space = term.training.space;
      if (has_pairs && space.manifold == Manifold::spd && space.order <= kLargestLearnedOrder) {
        term.metric = fit_rmml(term.training, labels).metric;
      }
      const Matrix part = embedded_kernel(term.training, term.training, term.metric);
      const double spread = centered_kernel(part).trace();
      term.weight = spread > 1e-10 * part.trace() ? count / spread : 0;
      kernel += term.weight * part;
      model.terms.push_back(std::move(term));
    }
  }
  // The mean eigenvalue of the centred kernel is now the number of terms.
  const double ridge = 1e-3 * model.terms.size() * model.terms.size();
  model.discriminant = fit_discriminant(kernel, labels, {.regularization = ridge});
  return model;
}

Matrix transform(const SetClassifierModel& model, FrameSets sets) {
  return transform(model.discriminant, kernel_against_training(model, sets));
}

Indices predict(const SetClassifierModel& model, FrameSets sets) {
  return predict(model.discriminant, kernel_against_training(model, sets));
}

}  // namespace riemetric
