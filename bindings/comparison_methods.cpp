#include <nanobind/stl/pair.h>

#include "binding.hpp"
#include "inputs.hpp"
#include "riemetric/learning/hulls.hpp"
#include "riemetric/learning/leml.hpp"
#include "riemetric/learning/mda.hpp"
#include "riemetric/learning/mmd.hpp"
#include "riemetric/learning/pml.hpp"
#include "riemetric/learning/spdml.hpp"

namespace riemetric::bindings {
namespace {

using Points = const ManifoldBatch&;
using Sets = const std::vector<Frames>&;

/// Defines `name` from labels and `name`_pairs from listed pairs.
template <class Model, class Options>
void bind_fits(nb::module_& module, const std::string& name,
               Model (*from_labels)(Points, Labels, const Options&),
               Model (*from_pairs)(Points, PairList, const Options&)) {
  define(module, name.c_str(), from_labels);
  define(module, (name + "_pairs").c_str(),
         [from_pairs](Points points, Labels first, Labels second, Labels same,
                      const Options& options) {
           return from_pairs(points, {first, second, same}, options);
         });
}

}  // namespace

void bind_comparison_methods(nb::module_& module) {
  bind_record<Convergence>(module, "Convergence");
  bind_record<LemlOptions>(module, "LemlOptions");
  bind_record<LemlModel>(module, "LemlModel");
  bind_fits<LemlModel, LemlOptions>(module, "fit_leml", fit_leml, fit_leml);
  bind_record<PmlOptions>(module, "PmlOptions");
  bind_record<PmlModel>(module, "PmlModel");
  bind_fits<PmlModel, PmlOptions>(module, "fit_pml", fit_pml, fit_pml);
  define(module, "pml_distances",
         nb::overload_cast<const PmlModel&, Points, Points>(&pairwise_distance));
  define(module, "pml_vectors", nb::overload_cast<const PmlModel&, Points>(&transform));
  bind_record<SpdmlOptions>(module, "SpdmlOptions");
  bind_record<SpdmlModel>(module, "SpdmlModel");
  bind_fits<SpdmlModel, SpdmlOptions>(module, "fit_spdml", fit_spdml, fit_spdml);
  define(module, "spdml_distances",
         nb::overload_cast<const SpdmlModel&, Points, Points>(&pairwise_distance));

  bind_record<HullOptions>(module, "HullOptions");
  bind_record<HullModel>(module, "HullModel");
  define(module, "fit_hulls", [](Sets sets, const HullOptions& options, bool uses_kernel) {
    return fit_hulls(views_of(sets), options, uses_kernel);
  });
  define(module, "hull_distances", [](const HullModel& model, Sets queries, Sets gallery) {
    auto [distances, unconverged] = hull_distances(model, views_of(queries), views_of(gallery));
    return std::pair(std::move(distances), unconverged);
  });
  bind_record<MmdOptions>(module, "MmdOptions");
  define(module, "fit_mmd",
         [](Sets sets, const MmdOptions& options) { return fit_mmd(views_of(sets), options); });
  define(module, "mmd_distances", [](Sets queries, Sets gallery, const MmdOptions& options) {
    return mmd_distances(views_of(queries), views_of(gallery), options);
  });
  bind_record<MdaOptions>(module, "MdaOptions");
  bind_record<MdaModel>(module, "MdaModel");
  define(module, "fit_mda", [](Sets sets, Labels labels, const MdaOptions& options) {
    return fit_mda(views_of(sets), labels, options);
  });
  define(module, "mda_points",
         [](const MdaModel& model, Sets sets) { return transform(model, views_of(sets)); });
  define(module, "nearest_row_distances", &nearest_row_distances);
}

}  // namespace riemetric::bindings
