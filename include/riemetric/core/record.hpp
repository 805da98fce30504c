#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

/// Lists the members of an options or model struct, for the Python bindings and for files.
#define RIEMETRIC_FIELDS(...)                                   \
  static constexpr std::string_view kFieldNames = #__VA_ARGS__; \
  auto fields() { return std::tie(__VA_ARGS__); }               \
  [[nodiscard]] auto fields() const { return std::tie(__VA_ARGS__); }

namespace riemetric {

template <class Type>
concept Record = requires { Type::kFieldNames; };

/// Calls visit(name, get) for each field, where get(record) is a reference to that field.
template <Record Type, class Visitor>
void for_each_field(const Visitor& visit) {
  std::string_view names = Type::kFieldNames;
  const auto next_name = [&] {
    std::string name(names.substr(0, names.find(',')));
    names.remove_prefix(std::min(names.size(), name.size() + 2));
    return name;
  };
  [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    (visit(next_name(), [](auto& record) -> auto& { return std::get<kIndex>(record.fields()); }),
     ...);
  }(std::make_index_sequence<std::tuple_size_v<decltype(std::declval<Type>().fields())>>{});
}

}  // namespace riemetric
