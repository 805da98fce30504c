#pragma once

#include <optional>

#include "riemetric/core/matrix.hpp"
#include "riemetric/linalg/spectral_map.hpp"

namespace riemetric {

/// The logarithm or exponential of one large symmetric matrix as Q f(T) Qᵀ, where LAPACK finds the
/// tridiagonal T. It skips the eigenvectors. Nothing is returned for other functions, or where
/// the spectrum is too wide or not positive.
std::optional<Matrix> apply_through_tridiagonal(SpectralMap map, const Matrix& a);

}  // namespace riemetric
