// Under Python, XXH3 comes from the xxhash package, so that building needs no system library.
#include <nanobind/nanobind.h>

#include "core/hash.hpp"

namespace riemetric {

std::vector<std::uint64_t> xxh3_each(std::span<const Bytes> pieces) {
  namespace nb = nanobind;
  const nb::gil_scoped_acquire gil;
  const nb::object hash = nb::module_::import_("xxhash").attr("xxh3_64_intdigest");
  std::vector<std::uint64_t> hashes;
  hashes.reserve(pieces.size());
  for (const Bytes piece : pieces) {
    const char* start = piece.empty() ? "" : reinterpret_cast<const char*>(piece.data());
    const nb::object view =
        nb::steal(PyMemoryView_FromMemory(const_cast<char*>(start), std::ssize(piece), PyBUF_READ));
    hashes.push_back(nb::cast<std::uint64_t>(hash(view)));
  }
  return hashes;
}

}  // namespace riemetric
