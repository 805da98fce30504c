#include <cstddef>

#include "core/lapack.hpp"

namespace riemetric::fortran {

// Fortran passes the length of each character argument after the others. A routine has at most
// four, and the C calling convention lets it ignore the spare ones.
using Length = std::size_t;

#define RIEMETRIC_DECLARE(library, name, ...) \
  extern "C" void name##_(__VA_ARGS__, Length, Length, Length, Length);
RIEMETRIC_LAPACK_ROUTINES(RIEMETRIC_DECLARE)

const Table& table() {
#define RIEMETRIC_ENTRY(library, name, ...) \
  [](auto... arguments) { name##_(arguments..., 1, 1, 1, 1); },
  static constexpr Table kTable{RIEMETRIC_LAPACK_ROUTINES(RIEMETRIC_ENTRY)};
  return kTable;
}

}  // namespace riemetric::fortran
