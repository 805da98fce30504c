#pragma once

#include "core/simd.hpp"

namespace riemetric::RIEMETRIC_SET {

/// Inner products of a few long rows: gram[i·count + j] = ⟨row i, row j⟩ for j ≤ i. Row i is the
/// `length` vectors from rows + i·stride. Entries above the diagonal are left unspecified.
void row_gram(const Vec* rows, std::ptrdiff_t stride, int count, std::ptrdiff_t length,
              double* gram);

}  // namespace riemetric::RIEMETRIC_SET
