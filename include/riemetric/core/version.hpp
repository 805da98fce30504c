#pragma once

#include <string_view>

namespace riemetric {

inline constexpr std::string_view kVersion = "0.1.0";

}  // namespace riemetric
