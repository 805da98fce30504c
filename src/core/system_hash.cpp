#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/hash.hpp"

namespace riemetric {

std::vector<std::uint64_t> xxh3_each(std::span<const Bytes> pieces) {
  std::vector<std::uint64_t> hashes;
  hashes.reserve(pieces.size());
  for (const Bytes piece : pieces) hashes.push_back(XXH3_64bits(piece.data(), piece.size()));
  return hashes;
}

}  // namespace riemetric
