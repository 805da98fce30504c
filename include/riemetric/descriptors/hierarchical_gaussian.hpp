// Hierarchical Gaussian descriptors (Matsukawa, Okabe, Suzuki and Sato, CVPR 2016, TPAMI 2020).
//
// Each pixel has a height, four oriented gradients and a colour. Each small patch is the Gaussian
// of its pixels, embedded as an SPD matrix and flattened by the matrix logarithm. Each horizontal
// strip is the Gaussian of its patches, flattened in the same way.
//
//   Matrix raw = describe(images, gog_preset("2016"));
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "riemetric/core/groups.hpp"
#include "riemetric/core/record.hpp"
#include "riemetric/descriptors/hierarchy_settings.hpp"
#include "riemetric/descriptors/image.hpp"

namespace riemetric {

constexpr auto names_of(ColorSpace) { return std::array{"rgb", "lab", "hsv", "nrng"}; }
constexpr auto names_of(ExtraFeature) { return std::array{"none", "laplacian", "off-centre"}; }
constexpr auto names_of(Flattening) { return std::array{"log", "poem", "mpn"}; }
constexpr auto names_of(Embedding) {
  return std::array{"gauss", "zero-mean", "mean-cov", "de-diag", "de-full", "ie-left", "ie-right"};
}

struct HierarchicalOptions : HierarchySettings {
  std::vector<ColorSpace> color_spaces{ColorSpace::rgb, ColorSpace::lab, ColorSpace::hsv,
                                       ColorSpace::nrng};

  static constexpr auto fields() {
    using Self = HierarchicalOptions;
    return std::tuple{field("color_spaces", &Self::color_spaces),
                      field("height", &Self::height),
                      field("width", &Self::width),
                      field("patch_size", &Self::patch_size),
                      field("strips", &Self::strips),
                      field("weight_patches", &Self::weight_patches),
                      field("scale_normalization", &Self::scale_normalization),
                      field("patch_ridge", &Self::patch_ridge),
                      field("region_ridge", &Self::region_ridge),
                      field("relative_ridges", &Self::relative_ridges),
                      field("embedding", &Self::embedding),
                      field("flattening", &Self::flattening),
                      field("patch_exponent", &Self::patch_exponent),
                      field("region_exponent", &Self::region_exponent),
                      added_field("symmetric", &Self::symmetric),
                      added_field("float32", &Self::float32),
                      added_field("extra_feature", &Self::extra_feature),
                      added_field("factored", &Self::factored)};
  }
};

/// "2016" reproduces the authors' program. "2020" is the default HierarchicalOptions.
HierarchicalOptions gog_preset(std::string_view name);

/// The length that each colour space contributes, in order: 7567 or 4921 by default.
Indices block_lengths(const HierarchicalOptions& options);

/// Descriptors before normalisation, one row per image. Within a colour space, entry k of strip s
/// is at k·strips + s. A row does not depend on the other images or on the thread count.
Matrix describe(Images images, const HierarchicalOptions& options = {});

}  // namespace riemetric
