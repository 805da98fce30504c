#pragma once

namespace riemetric {

/// A function of eigenvalues.
struct SpectralMap {
  enum class Kind {
    log,
    exp,
    power,
    clamped_power,  ///< max(x, 0)^exponent, for matrices that are semidefinite by construction.
    relative_floor  ///< max(x, exponent · the largest |x|)
  };

  Kind kind = Kind::log;
  double exponent = 1;
};

inline constexpr SpectralMap kLog{.kind = SpectralMap::Kind::log};
inline constexpr SpectralMap kExp{.kind = SpectralMap::Kind::exp};

/// Not inline, so that kernels may call it.
SpectralMap power_map(double exponent);

}  // namespace riemetric
