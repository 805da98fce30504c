// Functions of many symmetric matrices: f(A) = U f(Λ) Uᵀ.
//
// Input and result are (count, n, n), and results are exactly symmetric. A matrix's result does
// not depend on its place in the batch or on the thread count. InputError names the first matrix
// that is not finite, not symmetric to float32 rounding, or outside the function's domain.
#pragma once

#include "riemetric/core/matrix.hpp"

namespace riemetric {

/// The logarithm of positive definite matrices.
MatrixBatch logm(BatchView matrices);

}  // namespace riemetric
