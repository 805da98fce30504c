#include "binding.hpp"
#include "riemetric/learning/gmml.hpp"
#include "riemetric/learning/linear.hpp"
#include "riemetric/learning/neighbors.hpp"
#include "riemetric/learning/xqda.hpp"

RIEMETRIC_CHOICE(XqdaDistance, "XQDA: distance")
RIEMETRIC_CHOICE(XqdaSolver, "XQDA: solver")

namespace riemetric::bindings {

template <class Model>
static void bind_vector_model(nb::module_& module, const char* name) {
  bind_record<Model>(module, name);
  define(module, "transform", nb::overload_cast<const Model&, const FeatureView&>(&transform));
  define(
      module, "pairwise_distance",
      nb::overload_cast<const Model&, const FeatureView&, const FeatureView&>(&pairwise_distance));
}

void bind_learning(nb::module_& module) {
  define(module, "class_probabilities", &class_probabilities, "distances"_a, "labels"_a, "k"_a);
  define(module, "class_scores", &class_scores, "distances"_a, "labels"_a, "k"_a);
  bind_record<LinearModel>(module, "LinearModel");
  define(module, "nearest", [](const Vector& distances, Index k) { return nearest(distances, k); });
  define(module, "vote", &vote, "distances"_a, "labels"_a, "k"_a = 1);

  bind_record<XqdaOptions>(module, "XqdaOptions");
  bind_vector_model<XqdaModel>(module, "XqdaModel");
  define(module, "fit_xqda", &fit_xqda, "features"_a, "identities"_a, "cameras"_a, "options"_a);

  bind_record<GmmlOptions>(module, "GmmlOptions");
  bind_vector_model<GmmlModel>(module, "GmmlModel");
  define(module, "fit_gmml", &fit_gmml, "features"_a, "labels"_a, "options"_a);
}

}  // namespace riemetric::bindings
