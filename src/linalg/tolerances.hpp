#pragma once

namespace riemetric {

/// The largest |A − Aᵀ| accepted, relative to the largest entry. It admits float32 rounding.
inline constexpr double kSymmetryTolerance = 1e-5;

/// Past this condition number, LAPACK's result is used: it keeps the digits of graded matrices.
inline constexpr double kLargestLaneCondition = 1e9;

}  // namespace riemetric
