#include "riemetric/core/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace riemetric {

double memory_limit() {
  double limit = 1.0 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit own{};
    if (getrlimit(resource, &own) == 0) limit = std::min<double>(limit, own.rlim_cur);
  }
  double container = 0;
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> container) limit = std::min(limit, container);
  return limit;
}

void require_memory(double bytes, std::string_view job) {
  constexpr double kWorthChecking = 2e8;
  if (bytes < kWorthChecking || bytes <= memory_limit()) return;
  std::ostringstream message;
  message << std::fixed << std::setprecision(1) << job << " needs " << bytes / 1e9 << " GB, but "
          << memory_limit() / 1e9 << " GB is the limit";
  throw MemoryError(message.str());
}

}  // namespace riemetric
