#include <nanobind/stl/function.h>

#include "binding.hpp"
#include "riemetric/core/feature_scale.hpp"
#include "riemetric/core/instruction_set.hpp"
#include "riemetric/core/version.hpp"

namespace riemetric::bindings {

void bind_core(nb::module_& module) {
  module.attr("version") = version();
  module.def("require_memory", &require_memory, "bytes"_a, "job"_a);
  bind_record<FeatureScale>(module, "FeatureScale");
  module.def("thread_count", &thread_count);
  module.def("set_thread_count", &set_thread_count, "count"_a);
  module.def("instruction_set", [] { return name_of(instruction_set()); });
  module.def("set_instruction_set", &set_instruction_set, "name"_a);
  module.def("supported_instruction_sets", [] {
    std::vector<std::string_view> names;
    for (const InstructionSet set : supported_instruction_sets()) names.push_back(name_of(set));
    return names;
  });
  define(
      module, "parallel_for",
      [](Index count, const std::function<void(Index)>& body) { parallel_for(count, body); },
      "count"_a, "body"_a, "Call body(i) on the library's threads, each limited to one.");
}

}  // namespace riemetric::bindings
