#pragma once

namespace riemetric {

/// The largest |A − Aᵀ| accepted, relative to the largest entry. It admits float32 rounding.
inline constexpr double kSymmetryTolerance = 1e-5;

/// Past these ratios of eigenvalues and of diagonal entries, the lanes leave the powers of a
/// matrix to LAPACK.
inline constexpr double kLargestLaneCondition = 1e9;
inline constexpr double kLargestLaneGrading = 1e4;

}  // namespace riemetric
