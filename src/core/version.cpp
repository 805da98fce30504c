#include "riemetric/core/version.hpp"

namespace riemetric {

std::string_view version() { return RIEMETRIC_VERSION; }

}  // namespace riemetric
