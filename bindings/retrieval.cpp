#include "binding.hpp"
#include "inputs.hpp"
#include "riemetric/retrieval/gallery.hpp"

namespace riemetric::bindings {

void bind_retrieval(nb::module_& module) {
  bind_record<Matches>(module, "Matches");
  bind_record<RerankOptions>(module, "RerankOptions");
  define(module, "rerank", &rerank, "queries"_a, "gallery"_a, "options"_a);

  const nb::call_guard<Computing> computing;
  nb::class_<Gallery>(module, "Gallery")
      .def(nb::init<Vector>())
      .def("__len__", &Gallery::size)
      .def("snapshot", [](const Gallery& self) { return self; })
      .def_prop_ro("signs", &Gallery::signs)
      .def("names",
           [](const Gallery& self, Labels items) {
             ByteStrings names;
             for (const Index item : items) names.items.emplace_back(self.name(item));
             return names;
           })
      .def("vectors", &Gallery::vectors, computing)
      .def("search", &Gallery::search, "queries"_a, "k"_a, "reranking"_a.none(), computing)
      .def(
          "missing",
          [](const Gallery& self, const ByteStrings& names, Labels stamps) {
            return self.missing(names.items, stamps);
          },
          computing)
      .def(
          "add",
          [](Gallery& self, const FeatureView& vectors, const ByteStrings& names, Labels stamps) {
            return self.add(vectors, names.items, stamps);
          },
          computing)
      .def(
          "remove",
          [](Gallery& self, const ByteStrings& names) { return self.remove(names.items); },
          computing);
}

}  // namespace riemetric::bindings
