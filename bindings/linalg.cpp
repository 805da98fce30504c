#include "binding.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric::bindings {

void bind_linalg(nb::module_& module) {
  define(module, "logm", &logm, "matrices"_a);
  define(
      module, "squared_distances",
      [](const MatrixView& a, const MatrixView& b) { return squared_distances(a, b); }, "a"_a,
      "b"_a);
}

}  // namespace riemetric::bindings
