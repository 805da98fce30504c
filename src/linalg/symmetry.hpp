#pragma once

namespace riemetric {

/// The largest |A − Aᵀ| accepted, relative to the largest entry. It admits float32 rounding.
inline constexpr double kSymmetryTolerance = 1e-5;

}  // namespace riemetric
