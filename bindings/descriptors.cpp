#include "binding.hpp"
#include "inputs.hpp"
#include "riemetric/descriptors/gaussian_embedding.hpp"
#include "riemetric/descriptors/hierarchical_gaussian.hpp"
#include "riemetric/descriptors/image_frames.hpp"
#include "riemetric/descriptors/normalization.hpp"
#include "riemetric/descriptors/subspaces.hpp"

RIEMETRIC_CHOICE(Normalization, "normalization")
RIEMETRIC_CHOICE(PointForm, "form")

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

void bind_descriptors(nb::module_& module) {
  bind_record<FrameOptions>(module, "FrameOptions");
  define(module, "to_frames", [](const std::vector<Pixels>& images, const FrameOptions& options) {
    return to_frames(views_of(images), options);
  });

  bind_record<HierarchicalOptions>(module, "HierarchicalOptions");
  module.def("gog_preset", &gog_preset, "name"_a);
  module.def("block_lengths", &block_lengths, "options"_a);
  define(
      module, "describe",
      [](const std::vector<Pixels>& images, const HierarchicalOptions& options,
         const FeatureSpan& target) { describe(views_of(images), options, target); },
      "images"_a, "options"_a, "target"_a.noconvert());

  bind_record<GaussianOptions>(module, "GaussianOptions");
  module.def("gaussian_preset", &gaussian_preset, "name"_a);
  define(module, "embed_gaussians",
         [](const std::vector<Frames>& sets, const GaussianOptions& options) {
           return embed_gaussians(views_of(sets), options);
         });
  bind_record<SubspaceOptions>(module, "SubspaceOptions");
  define(module, "span_subspaces",
         [](const std::vector<Frames>& sets, const SubspaceOptions& options) {
           return span_subspaces(views_of(sets), options);
         });

  bind_record<Normalizer>(module, "Normalizer");
  define(module, "fit_normalizer", &fit_normalizer, "descriptors"_a, "blocks"_a, "kind"_a);
  define(module, "normalize", &normalize, "normalizer"_a, "descriptors"_a.noconvert());
}

}  // namespace riemetric::bindings
