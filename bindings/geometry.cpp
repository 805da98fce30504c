#include "binding.hpp"
#include "inputs.hpp"
#include "riemetric/geometry/embedded_metric.hpp"

namespace riemetric::bindings {

void bind_geometry(nb::module_& module) {
  bind_record<PointSpace>(module, "PointSpace");
  bind_record<ManifoldBatch>(module, "ManifoldBatch")
      .def("__len__", &ManifoldBatch::count)
      .def_prop_ro("is_low_rank", &ManifoldBatch::is_low_rank);
  define(module, "from_spd", &from_spd, "matrices"_a, "map"_a, "exponent"_a);
  define(module, "from_bases", &from_bases, "bases"_a);
  define(module, "to_dense", &to_dense, "points"_a);
  define(module, "to_bases", &to_bases, "points"_a);
  define(module, "take", &take, "points"_a, "items"_a);
  define(module, "concatenate", &concatenate, "first"_a, "second"_a);
  define(module, "embedded_vectors",
         [](const ManifoldBatch& points) { return embedded_vectors(points); });
}

}  // namespace riemetric::bindings
