// Cross-view quadratic discriminant analysis (Liao, Hu, Zhu and Li, CVPR 2015).
//
// Σ_I and Σ_E are the means of (x − y)(x − y)ᵀ over pairs from different cameras, with equal and
// with different identities. XQDA keeps the directions V along which Σ_E exceeds Σ_I + λI, and
// measures d(x, y) = (x − y)ᵀ V M Vᵀ (x − y) with M = (Vᵀ(Σ_I + λI)V)⁻¹ − (VᵀΣ_E V)⁻¹.
//
//   XqdaModel model = fit_xqda(features, identities, cameras);
//   Matrix distances = pairwise_distance(model, queries, gallery);
#pragma once

#include <array>

#include "riemetric/core/feature_scale.hpp"
#include "riemetric/core/features.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

enum class XqdaSolver {
  eigen,  ///< Σ_E v = θ (Σ_I + λI) v, as the paper states it. M is positive.
  svd     ///< The left singular vectors of (Σ_I + λI)⁻¹ Σ_E, as the authors' program has it.
};

constexpr auto names_of(XqdaSolver) { return std::array{"eigen", "svd"}; }

enum class XqdaDistance {
  quadratic,
  cosine  ///< 1 − cos between the coordinates about the training mean. It needs the eigen solver.
};

constexpr auto names_of(XqdaDistance) { return std::array{"quadratic", "cosine"}; }

struct XqdaOptions {
  XqdaSolver solver = XqdaSolver::eigen;
  double regularization = 1e-3;  ///< λ. The default suits descriptors of about unit length.
  Index max_dimension = 0;       ///< Keeps at most this many directions; 0 sets no limit.
  XqdaDistance distance = XqdaDistance::quadratic;
  /// Weighs the pairs of an identity with n images by 1/n, so that a few much-photographed ones do
  /// not decide Σ_I. Σ_E is then the mean over all pairs.
  bool balanced = false;
  /// The relative residual at which iterating stops; 0 for 10⁻³ in float32 and 10⁻⁶ in float64.
  double tolerance = 0;

  static constexpr auto fields() {
    using Self = XqdaOptions;
    return std::tuple{field("solver", &Self::solver),
                      field("regularization", &Self::regularization),
                      field("max_dimension", &Self::max_dimension),
                      field("distance", &Self::distance),
                      added_field("balanced", &Self::balanced),
                      added_field("tolerance", &Self::tolerance)};
  }
};

/// d(x, y) = Σₖ signsₖ ⟨directionₖ, x − y⟩², where the directions are the rows of mixing · basis.
struct XqdaModel {
  Vector mean;         ///< Of the training features.
  FeatureTable basis;  ///< (dimension, features)
  Matrix mixing;       ///< (dimension, dimension), or empty for the identity.
  Vector signs;        ///< All +1, unless the SVD solver made M indefinite.
  XqdaDistance distance = XqdaDistance::quadratic;
  FeatureScale scale;

  static constexpr std::string_view kType = "XqdaModel";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = XqdaModel;
    return std::tuple{field("mean", &Self::mean),         field("basis", &Self::basis),
                      field("mixing", &Self::mixing),     field("signs", &Self::signs),
                      field("distance", &Self::distance), added_field("scale", &Self::scale)};
  }
  void validate() const;
};

/// Fits on one row per image. Without cameras, every pair of images counts. No pairs are listed.
/// Past 4096 images and features, the eigen solver iterates, in time linear in both.
XqdaModel fit_xqda(const FeatureView& features, Labels identities, Labels cameras = {},
                   const XqdaOptions& options = {});

/// Coordinates along the directions: (items, dimension). For the cosine distance they have length
/// √½, so that it too is their squared Euclidean distance.
Matrix transform(const XqdaModel& model, const FeatureView& features);

/// The quadratic form, a squared distance: (queries, gallery). Negative signs can make it negative.
Matrix pairwise_distance(const XqdaModel& model, const FeatureView& queries,
                         const FeatureView& gallery);

}  // namespace riemetric
