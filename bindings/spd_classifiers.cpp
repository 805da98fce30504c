#include "binding.hpp"
#include "inputs.hpp"
#include "riemetric/learning/knn.hpp"
#include "riemetric/learning/mdm.hpp"

namespace riemetric::bindings {

void bind_spd_classifiers(nb::module_& module) {
  bind_record<MdmModel>(module, "MdmModel");
  define(module, "fit_mdm", &fit_mdm);
  define(module, "spd_distances", nb::overload_cast<const MdmModel&, BatchView>(&transform));
  bind_record<KnnModel>(module, "KnnModel");
  define(module, "fit_knn", &fit_knn);
  define(module, "spd_distances", nb::overload_cast<const KnnModel&, BatchView>(&transform));
}

}  // namespace riemetric::bindings
