#include <nanobind/stl/filesystem.h>

#include "binding.hpp"
#include "inputs.hpp"
#include "riemetric/learning/gmml.hpp"
#include "riemetric/learning/leml.hpp"
#include "riemetric/learning/mda.hpp"
#include "riemetric/learning/pml.hpp"
#include "riemetric/learning/reidentifier.hpp"
#include "riemetric/learning/rmml_online.hpp"
#include "riemetric/learning/set_classifier.hpp"
#include "riemetric/learning/spdml.hpp"
#include "riemetric/platform/replacement.hpp"
#include "riemetric/storage/gallery_folder.hpp"

namespace riemetric::bindings {
namespace {

using Path = std::filesystem::path;

/// Calls visit(type tag, name) for each record that estimators hold, until it returns true.
template <class Visitor>
bool any_record(const Visitor& visit) {
  return [&]<class... Types>(Types*... tags) {
    return (visit(tags, nb::cast<std::string>(nb::type<Types>().attr("__name__"))) || ...);
  }.template operator()<DiscriminantModel, GmmlModel, ImageModel, LemlModel, ManifoldBatch,
                        MdaModel, PmlModel, ReidentifierModel, RmmlModel, RmmlStatistics,
                        SetClassifierModel, SpdmlModel, XqdaModel>({}, {}, {}, {}, {}, {}, {}, {},
                                                                   {}, {}, {}, {}, {});
}

Tensor borrow(const nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>& array) {
  for (std::size_t index = 0; index < names_of(ElementType{}).size(); ++index) {
    const auto type = static_cast<ElementType>(index);
    if (array.dtype() == visit_element(type, []<class T>(T) { return nb::dtype<T>(); })) {
      return {type,
              {array.shape_ptr(), array.shape_ptr() + array.ndim()},
              {std::make_shared<std::decay_t<decltype(array)>>(array), array.data()}};
    }
  }
  fail("an array must be float64, float32, int64 or uint8 to be saved");
}

/// An object is the tuple (type, fields). The tree borrows from `object`.
Stored from_python(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::isinstance<nb::bool_>(object)) return {nb::cast<bool>(object)};
  if (nb::isinstance<nb::int_>(object)) return {nb::cast<std::int64_t>(object)};
  if (nb::isinstance<nb::float_>(object)) return {nb::cast<double>(object)};
  if (nb::isinstance<nb::str>(object)) return {nb::cast<std::string>(object)};
  if (nb::isinstance<nb::list>(object)) {
    Stored::List list;
    for (const nb::handle item : object) list.push_back(from_python(item));
    return {std::move(list)};
  }
  if (nb::isinstance<nb::tuple>(object)) {
    Stored::Object result{nb::cast<std::string>(object[0]), {}};
    for (const auto [name, item] : nb::cast<nb::dict>(object[1]))
      result.fields[nb::cast<std::string>(name)] = from_python(item);
    return {std::move(result)};
  }
  Stored stored;
  const bool is_record = any_record([&]<class Type>(Type*, const std::string& name) {
    if (nb::isinstance<Type>(object)) stored = to_stored(nb::cast<const Type&>(object), name);
    return nb::isinstance<Type>(object);
  });
  if (is_record) return stored;
  return {borrow(nb::cast<nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>>(object))};
}

nb::object to_python(const Stored& stored) {
  return std::visit(
      [&]<class Kind>(const Kind& value) -> nb::object {
        if constexpr (std::is_same_v<Kind, std::monostate>) {
          return nb::none();
        } else if constexpr (std::is_same_v<Kind, Tensor>) {
          const std::vector<std::size_t> shape(value.shape.begin(), value.shape.end());
          const auto type = visit_element(value.type, []<class T>(T) { return nb::dtype<T>(); });
          return nb::ndarray<nb::numpy>(const_cast<void*>(value.data.get()), shape.size(),
                                        shape.data(), {}, nullptr, type)
              .cast(nb::rv_policy::copy);
        } else if constexpr (std::is_same_v<Kind, Stored::List>) {
          nb::list list;
          for (const Stored& item : value) list.append(to_python(item));
          return list;
        } else if constexpr (std::is_same_v<Kind, Stored::Object>) {
          nb::object record;
          const bool is_record = any_record([&]<class Type>(Type*, const std::string& name) {
            if (name == value.type) record = nb::cast(from_stored<Type>(stored));
            return name == value.type;
          });
          if (is_record) return record;
          nb::dict fields;
          for (const auto& [name, item] : value.fields) fields[name.c_str()] = to_python(item);
          return nb::make_tuple(value.type, fields);
        } else {
          return nb::cast(value);
        }
      },
      stored.value);
}

void raise_in_python(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
  } catch (const InputError& error) {
    // The message may hold a file's name, which need not be UTF-8.
    PyErr_SetObject(PyExc_ValueError, nb::steal(PyUnicode_DecodeFSDefault(error.what())).ptr());
  }
}

}  // namespace

void bind_storage(nb::module_& module) {
  nb::register_exception_translator(raise_in_python);
  module.attr("format_version") = kFormatVersion;
  module.def("checksum", [](nb::handle tree) { return checksum(from_python(tree)); });
  module.def("write_file", [](const Path& path, nb::handle tree) {
    const Stored content = from_python(tree);
    const Computing computing;
    write_file(path, content);
  });
  module.def("read_file", [](const Path& path) {
    nb::object result;
    read_file(path, [&](const StoredFile& file) {
      result = nb::make_tuple(to_python(file.content), file.checksum);
    });
    return result;
  });

  nb::class_<Replacement>(module, "Replacement")
      .def(nb::init<>())
      .def("add", &Replacement::add)
      .def("commit", &Replacement::commit, nb::call_guard<Computing>())
      .def("discard", &Replacement::discard);

  const auto changing = [](GalleryFolder& self, const auto& change) {
    Index count = 0;
    self.update([&](Gallery& gallery) { count = change(gallery); });
    return count;
  };
  nb::class_<GalleryFolder>(module, "GalleryFolder")
      .def(nb::init<const Path&>(), nb::call_guard<Computing>())
      .def("__init__",
           [](GalleryFolder* self, const Path& path, nb::handle model, const Vector& signs) {
             const Stored content = from_python(model);
             const Computing computing;
             new (self) GalleryFolder(path, content, signs);
           })
      .def("snapshot", [](const GalleryFolder& self) { return self.gallery(); })
      .def(
          "assign",
          [](GalleryFolder& self, const Gallery& items) {
            self.update([&](Gallery& gallery) { gallery = items; });
          },
          nb::call_guard<Computing>())
      .def_prop_ro("model_path", &GalleryFolder::model_path)
      .def_prop_ro("model_checksum", &GalleryFolder::model_checksum)
      .def(
          "add",
          [changing](GalleryFolder& self, const FeatureView& vectors, const ByteStrings& names,
                     Labels stamps) {
            return changing(self, [&](Gallery& g) { return g.add(vectors, names.items, stamps); });
          },
          nb::call_guard<Computing>())
      .def(
          "remove",
          [changing](GalleryFolder& self, const ByteStrings& names) {
            return changing(self, [&](Gallery& gallery) { return gallery.remove(names.items); });
          },
          nb::call_guard<Computing>());
}

}  // namespace riemetric::bindings
