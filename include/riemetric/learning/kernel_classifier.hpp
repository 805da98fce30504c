// CDL, GDA and GGDA: a discriminant on the kernel tr(A Tᵢ Tⱼ) of SPD or Grassmann points, where A
// is the identity or a metric that RMML learns first.
//
//   KernelClassifierModel model = fit_gda(span_subspaces(sets), labels);
//   Indices classes = predict(model, span_subspaces(other_sets));
#pragma once

#include <optional>

#include "riemetric/learning/kernel_discriminant.hpp"
#include "riemetric/learning/rmml.hpp"

namespace riemetric {

struct KernelClassifierModel {
  ManifoldBatch training;
  Matrix metric;     ///< A, or empty for the identity.
  double kappa = 0;  ///< The weight of GGDA's second kernel.
  DiscriminantModel discriminant;

  static constexpr std::string_view kType = "KernelClassifierModel";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = KernelClassifierModel;
    return std::tuple{field("training", &Self::training), field("metric", &Self::metric),
                      field("kappa", &Self::kappa), field("discriminant", &Self::discriminant)};
  }
  void validate() const;
};

/// Covariance discriminative learning, by the method lda or pls.
KernelClassifierModel fit_cdl(const ManifoldBatch& points, Labels labels,
                              const DiscriminantOptions& options = {},
                              const std::optional<RmmlOptions>& rmml = {});

/// Grassmann discriminant analysis.
KernelClassifierModel fit_gda(const ManifoldBatch& points, Labels labels,
                              double regularization = 1e-3,
                              const std::optional<RmmlOptions>& rmml = {});

/// Graph-embedding discriminant analysis; ggda.hpp explains the parameters.
KernelClassifierModel fit_ggda(const ManifoldBatch& points, Labels labels, Index neighbors = 4,
                               double beta = 100, double kappa = 0);

/// Discriminant coordinates, or class scores for PLS.
Matrix transform(const KernelClassifierModel& model, const ManifoldBatch& points);

Indices predict(const KernelClassifierModel& model, const ManifoldBatch& points);

}  // namespace riemetric
