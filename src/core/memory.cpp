#include "riemetric/core/memory.hpp"

#include <iomanip>
#include <sstream>

#include "platform/resources.hpp"

namespace riemetric {

double memory_limit() { return memory_budget().limit; }

void require_memory(double bytes, std::string_view job) {
  constexpr double kWorthChecking = 5e7;
  if (bytes < kWorthChecking) return;
  const auto [limit, used] = memory_budget();
  if (used + bytes <= limit) return;
  std::ostringstream message;
  message << std::fixed << std::setprecision(1) << "beside the " << used / 1e9 << " GB in use, "
          << job << " needs " << bytes / 1e9 << " GB, but " << limit / 1e9 << " GB is the limit";
  throw MemoryError(message.str());
}

}  // namespace riemetric
