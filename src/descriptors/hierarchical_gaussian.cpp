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
  for (const double ridge : {options.patch_ridge, options.region_ridge}) {
    if (!std::isfinite(ridge) || ridge <= 0) {
      fail("the ridge must be positive, not ", ridge);
    }
  }
}

Index descriptor_length(const HierarchicalOptions& options) {
  const Indices blocks = block_lengths(options);
  return std::accumulate(blocks.begin(), blocks.end(), Index{0});
}

}  // namespace

int pixel_feature_count(ColorSpace space) { return space == ColorSpace::nrng ? 7 : 8; }

int embedded_length(const HierarchySettings& /*settings*/, int dimension) {
  return (dimension + 1) * (dimension + 2) / 2;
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
    const int patch_length = embedded_length(options, pixel_feature_count(space));
    lengths.push_back(Index{options.strips} * embedded_length(options, patch_length));
  }
  return lengths;
}

void describe(Images images, const HierarchicalOptions& options, const FeatureSpan& descriptors) {
  const Index length = descriptor_length(options);
  require_images(images, "describe");
  if (descriptors.rows() != std::ssize(images) || descriptors.cols() != length) {
    fail("describe: the target must be ", images.size(), "×", length, ", not ", descriptors.rows(),
         "×", descriptors.cols());
  }
  parallel_for(std::ssize(images), [&](Index i) {
    const Image image = resize_to_rgb(images[i], options.height, options.width);
    Vector descriptor(length);
    const HierarchyJob job{options, options.color_spaces.data(),
                           static_cast<int>(options.color_spaces.size()), image.pixels.data(),
                           descriptor.data()};
    if (!dispatch([&](auto set) { return hierarchy_kernel<set>(job); })) {
      fail("describe: image ", i, " gives a matrix that is nearly singular; raise the ridges");
    }
    descriptors.set_row(i, descriptor);
  });
}

Matrix describe(Images images, const HierarchicalOptions& options) {
  Matrix descriptors = allocate(std::ssize(images), descriptor_length(options));
  describe(images, options, descriptors);
  return descriptors;
}

}  // namespace riemetric
