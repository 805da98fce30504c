// The default classifier of sets: kernel LDA on the sum of several kernels, each scaled to unit
// variance on the training sets. It has no settings.
//
// Frames are seen in up to three ways: as they are (images as grey thumbnails), by their edges
// (histograms of orientation for images, local contrasts for vectors), and as colour histograms
// (RGB only). Each view gives a Gaussian under RMML's metric and a subspace under the projection
// kernel.
#pragma once

#include <vector>

#include "riemetric/descriptors/frame_set.hpp"
#include "riemetric/geometry/manifold_batch.hpp"
#include "riemetric/learning/kernel_discriminant.hpp"

namespace riemetric {

struct KernelTerm {
  ManifoldBatch training;
  Matrix metric;  ///< Empty for the identity.
  double weight = 0;

  RIEMETRIC_FIELDS(training, metric, weight)
};

struct SetClassifierModel {
  Index features = 0;
  Indices frame_shape;  ///< Height, width and channels, all 0 for plain vectors.
  Indices neighbors;    ///< Of each feature, where local contrasts are used.
  double peak = 0;      ///< The largest magnitude in the training frames.
  Vector scales;        ///< For each view, the factor that makes its root mean square ½.
  std::vector<KernelTerm> terms;
  DiscriminantModel discriminant;

  RIEMETRIC_FIELDS(features, frame_shape, neighbors, peak, scales, terms, discriminant)
};

/// The result does not depend on the scale of the features.
SetClassifierModel fit_set_classifier(FrameSets sets, Labels labels);

/// Discriminant coordinates: (sets, classes − 1).
Matrix transform(const SetClassifierModel& model, FrameSets sets);

Indices predict(const SetClassifierModel& model, FrameSets sets);

}  // namespace riemetric
