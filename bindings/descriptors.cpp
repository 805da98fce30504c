#include "binding.hpp"
#include "riemetric/descriptors/hierarchical_gaussian.hpp"
#include "riemetric/descriptors/normalization.hpp"

RIEMETRIC_CHOICE(ColorSpace, "a colour space")
RIEMETRIC_CHOICE(Normalization, "normalization")

namespace riemetric::bindings {
namespace {

using Pixels = Array<const std::uint8_t, 3>;

ImageView view_of(const Pixels& pixels) {
  return {pixels.data(), static_cast<Index>(pixels.shape(0)), static_cast<Index>(pixels.shape(1)),
          static_cast<Index>(pixels.shape(2))};
}

std::vector<ImageView> views_of(const std::vector<Pixels>& images) {
  std::vector<ImageView> views(images.size());
  std::ranges::transform(images, views.begin(), view_of);
  return views;
}

}  // namespace

void bind_descriptors(nb::module_& module) {
  define(
      module, "resize",
      [](const Pixels& pixels, Index height, Index width) {
        const Image image = resize(view_of(pixels), height, width);
        return Table<std::uint8_t>(Eigen::Map<const Table<std::uint8_t>>(
            image.pixels.data(), height, width * image.channels));
      },
      "image"_a, "height"_a, "width"_a);

  bind_record<HierarchicalOptions>(module, "HierarchicalOptions");
  module.def("gog_preset", &gog_preset, "name"_a);
  module.def("block_lengths", &block_lengths, "options"_a);
  define(
      module, "describe",
      [](const std::vector<Pixels>& images, const HierarchicalOptions& options,
         const FeatureSpan& target) { describe(views_of(images), options, target); },
      "images"_a, "options"_a, "target"_a.noconvert());

  bind_record<Normalizer>(module, "Normalizer");
  define(module, "fit_normalizer", &fit_normalizer, "descriptors"_a, "blocks"_a, "kind"_a);
  define(module, "normalize", &normalize, "normalizer"_a, "descriptors"_a.noconvert());
}

}  // namespace riemetric::bindings
