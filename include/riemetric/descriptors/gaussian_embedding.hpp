// A set of frames as a Gaussian, and the Gaussian as an SPD matrix:
//
//   1. x ← sign(x)·|x|^feature_power
//   2. S is the covariance, plus ridge_before·tr S on its diagonal.
//   3. Σ = v(S), the von Neumann estimate (Wang, Li, Zuo and Zhang, CVPR 2016), where
//      v(δ) = (g² + δ/γ)^vn_exponent − g and g = (1 − γ)/(2γ); plus ridge_after·tr Σ.
//   4. G = [[Σ + β²μμᵀ, βμ], [βμᵀ, 1]], or Σ if β = 0.
//   5. T = map(G).
#pragma once

#include <string_view>

#include "riemetric/descriptors/frame_set.hpp"
#include "riemetric/geometry/manifold_batch.hpp"

namespace riemetric {

enum class PointForm {
  automatic,  ///< Low-rank when the sets have fewer frames than features, on average.
  dense,
  low_rank
};
constexpr auto names_of(PointForm) { return std::array{"auto", "dense", "low-rank"}; }

/// The defaults are the preset "paper".
struct GaussianOptions {
  double feature_power = 1;
  double ridge_before = 0;
  double gamma = 0.75;  ///< 0 leaves the covariance as it is. The estimate depends on its scale.
  double vn_exponent = 0.5;
  double ridge_after = 1e-3;
  double beta = 0.3;
  PointMap map = PointMap::log;
  double exponent = 1;            ///< Of PointMap::power.
  bool unit_determinant = false;  ///< Scales G to determinant 1 before its logarithm.
  PointForm form = PointForm::automatic;

  static constexpr std::string_view kType = "GaussianOptions";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = GaussianOptions;
    return std::tuple{field("feature_power", &Self::feature_power),
                      field("ridge_before", &Self::ridge_before),
                      field("gamma", &Self::gamma),
                      field("vn_exponent", &Self::vn_exponent),
                      field("ridge_after", &Self::ridge_after),
                      field("beta", &Self::beta),
                      field("map", &Self::map),
                      field("exponent", &Self::exponent),
                      field("unit_determinant", &Self::unit_determinant),
                      field("form", &Self::form)};
  }
};

/// "paper" (RMML as published), "released" (its authors' demo), "covariance" (CDL) or "leml".
GaussianOptions gaussian_preset(std::string_view name);

/// Sets may differ in length. Throws InputError naming a set with one frame, with identical
/// frames, with NaN, or with another feature count.
ManifoldBatch embed_gaussians(FrameSets sets, const GaussianOptions& options = {});

}  // namespace riemetric
