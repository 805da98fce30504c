// Records: the structs of options and models, which files store and Python sees by their keys.
//
//   struct ExampleModel {
//     Matrix basis;
//     double offset = 0;
//
//     static constexpr std::string_view kType = "ExampleModel";
//     static constexpr int kVersion = 1;
//     static constexpr auto fields() {
//       using Self = ExampleModel;
//       return std::tuple{field("basis", &Self::basis), added_field("offset", &Self::offset)};
//     }
//     void validate() const;
//   };
//
// This one list both saves and loads the record. The keys are part of the file format, and the
// names of the members are not. `validate` runs on what a file holds, and must refuse whatever
// would lead the model's functions outside an array.
#pragma once

#include <string_view>
#include <tuple>

#include "riemetric/core/error.hpp"

namespace riemetric {

template <class Owner, class Value, bool kRequired>
struct Field {
  static constexpr bool kIsRequired = kRequired;
  const char* key;
  Value Owner::* member;
};

/// A field that every file must have.
template <class Owner, class Value>
constexpr Field<Owner, Value, true> field(const char* key, Value Owner::* member) {
  return {key, member};
}

/// A field that came after the record was first released. Its default must give the earlier
/// behaviour, and must never change: a file without the key gets the default, and the default is
/// not written. So a new field leaves old files, and the identities of their models, as they are.
template <class Owner, class Value>
constexpr Field<Owner, Value, false> added_field(const char* key, Value Owner::* member) {
  return {key, member};
}

template <class Type>
concept Record = requires { Type::fields(); };

/// A record that an estimator can hold. Its version rises when the meaning of a field changes, so
/// that older releases refuse it.
template <class Type>
concept Model = Record<Type> && requires {
  Type::kType;
  Type::kVersion;
};

/// Calls visit(field) for each field.
template <Record Type, class Visitor>
void for_each_field(const Visitor& visit) {
  std::apply([&](auto... fields) { (visit(fields), ...); }, Type::fields());
}

/// For `validate`. Throws InputError unless the condition holds.
inline void require_fitting_fields(bool holds, std::string_view what) {
  if (!holds) fail("the fields of ", what, " do not fit together");
}

}  // namespace riemetric
