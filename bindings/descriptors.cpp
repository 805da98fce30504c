#include "binding.hpp"
#include "riemetric/descriptors/hierarchical_gaussian.hpp"
#include "riemetric/descriptors/normalization.hpp"

RIEMETRIC_CHOICE(Normalization, "normalization")

namespace riemetric::bindings {

static std::vector<ColorSpace> parse_color_spaces(const std::vector<std::string>& names) {
  std::vector<ColorSpace> spaces;
  spaces.reserve(names.size());
  for (const auto& name : names) spaces.push_back(parse_choice<ColorSpace>("a colour space", name));
  return spaces;
}

}  // namespace riemetric::bindings

// nanobind's own list caster may not throw, so it could not report a bad name.
template <>
struct nanobind::detail::type_caster<std::vector<riemetric::ColorSpace>>
    : rb::InputCaster<std::vector<rm::ColorSpace>, std::vector<std::string>,
                      rb::parse_color_spaces> {
  static constexpr auto Name = const_name("list[str]");
  static handle from_cpp(const Value& spaces, rv_policy, cleanup_list*) {
    list names;
    for (const rm::ColorSpace space : spaces) names.append(rm::choice_name(space));
    return names.release();
  }
};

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
