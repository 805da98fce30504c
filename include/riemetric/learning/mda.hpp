// Manifold discriminant analysis (Wang and Chen, CVPR 2009).
//
// Each set is cut into patches. A linear map draws together the frames of each patch, and moves
// apart those of near patches from different classes. The distance between sets is that of their
// nearest patch means, after the map.
#pragma once

#include "riemetric/core/feature_scale.hpp"
#include "riemetric/core/record.hpp"
#include "riemetric/descriptors/frame_set.hpp"

namespace riemetric {

struct MdaOptions {
  Index patches = 3;
  Index neighbors = 5;
  Index dimension = 10;  ///< Lowered to the number of features.

  static constexpr auto fields() {
    using Self = MdaOptions;
    return std::tuple{field("patches", &Self::patches), field("neighbors", &Self::neighbors),
                      field("dimension", &Self::dimension)};
  }
};

struct MdaModel {
  Index patches = 0;
  Matrix projection;  ///< (dimension, features)
  FeatureScale scale;

  static constexpr std::string_view kType = "MdaModel";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = MdaModel;
    return std::tuple{field("patches", &Self::patches), field("projection", &Self::projection),
                      added_field("scale", &Self::scale)};
  }
  void validate() const;
};

MdaModel fit_mda(FrameSets sets, Labels labels, const MdaOptions& options = {});

/// The mapped patch means: (sets, patches, dimension). A set with fewer frames repeats its last.
MatrixBatch transform(const MdaModel& model, FrameSets sets);

/// The distance, not squared, between the nearest rows of each pair of matrices.
Matrix nearest_row_distances(BatchView queries, BatchView gallery);

}  // namespace riemetric
