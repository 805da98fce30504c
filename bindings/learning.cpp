#include "binding.hpp"
#include "riemetric/learning/xqda.hpp"

RIEMETRIC_CHOICE(XqdaSolver, "XQDA: solver")

namespace riemetric::bindings {

void bind_learning(nb::module_& module) {
  bind_record<XqdaOptions>(module, "XqdaOptions");
  bind_record<XqdaModel>(module, "XqdaModel");
  define(module, "fit_xqda", &fit_xqda, "features"_a, "identities"_a, "cameras"_a, "options"_a);
  define(module, "transform", nb::overload_cast<const XqdaModel&, const FeatureView&>(&transform));
  define(module, "pairwise_distance",
         nb::overload_cast<const XqdaModel&, const FeatureView&, const FeatureView&>(
             &pairwise_distance));
}

}  // namespace riemetric::bindings
