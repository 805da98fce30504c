#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <string_view>

#include "riemetric/core/error.hpp"

namespace riemetric {

/// The enumerator that `text` names, in any letter case. An enumeration takes part by declaring
/// `names_of(Enum)`, which lists its names in order.
template <class Enum>
Enum parse_choice(std::string_view option, std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  std::string choices;
  int position = 0;
  for (const std::string_view name : names_of(Enum{})) {
    if (name == lower) return static_cast<Enum>(position);
    choices.append(position++ == 0 ? "'" : ", '").append(name).append("'");
  }
  fail(option, " must be one of ", choices, ", not '", text, "'");
}

template <class Enum>
std::string_view choice_name(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

}  // namespace riemetric
