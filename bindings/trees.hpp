// Trees of Python values, in which an object is the tuple (type, fields), as trees of a file.
#pragma once

#include <functional>

#include "casters.hpp"
#include "riemetric/storage/stored.hpp"

namespace riemetric::bindings {

/// How one type of model passes between Python and a file. `bind_record` adds one for each.
struct ModelConversion {
  std::string_view type;
  nb::handle python_class;
  Stored (*store)(nb::handle);
  nb::object (*restore)(const Stored&);
};

std::vector<ModelConversion>& model_conversions();

/// The tree borrows from `object`.
Stored from_python(nb::handle object);

nb::object to_python(const Stored& stored);

}  // namespace riemetric::bindings
