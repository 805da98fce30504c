// XXH3, from its own library: the system's in a CMake build, and Python's package under Python.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace riemetric {

using Bytes = std::span<const std::byte>;

/// The 64-bit hash of each piece, with seed 0.
std::vector<std::uint64_t> xxh3_each(std::span<const Bytes> pieces);

}  // namespace riemetric
