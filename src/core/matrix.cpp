#include "riemetric/core/matrix.hpp"

#include <sys/mman.h>

#include <memory>

namespace riemetric {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21U;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace riemetric
