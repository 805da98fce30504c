#include "riemetric/descriptors/hierarchical_gaussian.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "core/dispatch.hpp"
#include "descriptors/kernels/hierarchy.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {
namespace {

constexpr int kLargestSide = 2048;
constexpr int kLargestPatch = 31;

void validate(const HierarchicalOptions& options) {
  const auto& spaces = options.color_spaces;
  if (spaces.empty() || std::set(spaces.begin(), spaces.end()).size() != spaces.size()) {
    fail("color_spaces must name at least one colour space, and none twice");
  }
  if (std::min(options.height, options.width) < 4 ||
      std::max(options.height, options.width) > kLargestSide) {
    fail("the image size must be from 4 to ", kLargestSide, " on each side, not ", options.height,
         "×", options.width);
  }
  if (options.patch_size < 3 || options.patch_size > kLargestPatch || options.patch_size % 2 == 0) {
    fail("patch_size must be odd and from 3 to ", kLargestPatch, ", not ", options.patch_size);
  }
  if (options.strips < 1 || options.strips >= (options.height + 1) / 2) {
    fail("strips must be from 1 to ", (options.height - 1) / 2, " for a height of ", options.height,
         ", not ", options.strips);
  }
  const bool is_gaussian =
      options.embedding == Embedding::gauss || options.embedding == Embedding::zero_mean;
  if (options.flattening != Flattening::log && !is_gaussian) {
    fail("the power maps need the embedding 'gauss' or 'zero-mean'");
  }
  if (options.float32 && (options.flattening != Flattening::log || !is_gaussian)) {
    fail("float32 needs the logarithm of the embedding 'gauss' or 'zero-mean'");
  }
  if (options.factored && !(options.float32 && options.scale_normalization)) {
    fail("factored strips need float32 and scale_normalization");
  }
  if (options.extra_feature != ExtraFeature::none && !options.symmetric) {
    fail("an extra pixel feature needs a symmetric descriptor");
  }
  for (const double exponent : {options.patch_exponent, options.region_exponent}) {
    if (!(exponent > 0 && exponent <= 1))
      fail("exponents must be above 0 and at most 1, not ", exponent);
  }
  for (const double ridge : {options.patch_ridge, options.region_ridge}) {
    if (!std::isfinite(ridge) || ridge <= 0) {
      fail("the ridge must be positive, not ", ridge);
    }
  }
}

}  // namespace

int pixel_feature_count(const HierarchySettings& settings, ColorSpace space) {
  const bool is_short = settings.symmetric && settings.extra_feature == ExtraFeature::none;
  return (is_short ? 4 : 5) + (space == ColorSpace::nrng ? 2 : 3);
}

int embedded_length(const HierarchySettings& settings, int dimension) {
  const int triangle = dimension * (dimension + 1) / 2;
  if (settings.embedding == Embedding::zero_mean) return triangle;
  if (settings.embedding == Embedding::de_diag) return 2 * dimension;
  return triangle + dimension + (settings.embedding == Embedding::mean_cov ? 0 : 1);
}

HierarchicalOptions gog_preset(std::string_view name) {
  HierarchicalOptions options;
  if (name == "2016") {
    options.patch_ridge = options.region_ridge = 1e-3;
    options.relative_ridges = true;
  } else if (name != "2020") {
    fail("preset must be '2016' or '2020', not '", name, "'");
  }
  return options;
}

Indices block_lengths(const HierarchicalOptions& options) {
  validate(options);
  Indices lengths;
  for (const ColorSpace space : options.color_spaces) {
    const int patch_length = embedded_length(options, pixel_feature_count(options, space));
    lengths.push_back(Index{options.strips} * embedded_length(options, patch_length));
  }
  return lengths;
}

Matrix describe(Images images, const HierarchicalOptions& options) {
  const Indices blocks = block_lengths(options);
  require_images(images, "describe");
  Matrix descriptors = allocate(std::ssize(images), std::reduce(blocks.begin(), blocks.end()));
  parallel_for(std::ssize(images), [&](Index i) {
    const Image image = resize_to_rgb(images[i], options.height, options.width);
    const Index order = embedded_length(options, pixel_feature_count(options, ColorSpace::rgb)) + 1;
    Matrix bands(std::ssize(blocks) * (options.strips + 1), order * order);
    const HierarchyJob job{options,
                           options.color_spaces.data(),
                           static_cast<int>(blocks.size()),
                           image.pixels.data(),
                           bands.data(),
                           order,
                           descriptors.row(i).data()};
    const bool done = dispatch([&](auto set) {
      // With a tiny ridge, rounding to float32 can leave a flat patch indefinite.
      return (options.float32 && patch_level_kernel<set, float>(job) &&
              strip_level_kernel<set>(job)) ||
             (patch_level_kernel<set, double>(job) && strip_level_kernel<set>(job));
    });
    if (!done) {
      fail("an image gives a matrix that is nearly singular; raise the ridges");
    }
  });
  return descriptors;
}

}  // namespace riemetric
