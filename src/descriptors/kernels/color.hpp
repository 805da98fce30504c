// Colour spaces, for vectors of pixels.
#pragma once

#include "core/simd.hpp"

namespace riemetric::RIEMETRIC_SET {

struct Color {
  Vec channel[3];
};

/// ∛t for positive t, to rounding.
RIEMETRIC_INLINE Vec cube_root(Vec t) {
  // A third of the bits is a third of the exponent: t^(−1/3) to 4%. Newton's steps square that.
  Bits third = (to_bits(t) >> 2U) + (to_bits(t) >> 4U);
  third += third >> 4U;
  third += third >> 8U;
  third += third >> 16U;
  Vec inverse = from_bits(RIEMETRIC_BY_WIDTH(0x553EF0FF00000000U, 0x54A21D2AU) - third);
  for (int step = 0; step < (kIsFloat64 ? 4 : 3); ++step) {
    inverse *= splat(4.0 / 3) - (t * splat(1.0 / 3) * inverse) * (inverse * inverse);
  }
  return t * inverse * inverse;
}

/// (L, a + 50, b + 50) / 100 from linear RGB, with MATLAB's sRGB matrix and the D65 white.
RIEMETRIC_INLINE Color lab(const Color& linear) {
  constexpr double kToXyz[3][3] = {{0.412456439089692, 0.357576077643909, 0.180437483266399},
                                   {0.212672851405623, 0.715152155287818, 0.072174993306560},
                                   {0.019333895582329, 0.119192025881303, 0.950304078536368}};
  constexpr double kWhite[3] = {0.95047, 1, 1.08883};
  Vec f[3];
  for (int i = 0; i < 3; ++i) {
    Vec t{};
    for (int j = 0; j < 3; ++j) t += splat(kToXyz[i][j] / kWhite[i]) * linear.channel[j];
    f[i] = t > splat(216.0 / 24389) ? cube_root(t) : splat(841.0 / 108) * t + splat(4.0 / 29);
  }
  return {{splat(1.16) * f[1] - splat(0.16), 5 * (f[0] - f[1]) + 0.5, 2 * (f[1] - f[2]) + 0.5}};
}

/// Hue, saturation and value in [0, 1] from RGB in [0, 1]. LOMO quantises them on exact edges, so
/// the order of these operations is part of its definition.
RIEMETRIC_INLINE Color hsv(const Color& rgb) {
  const Vec r = rgb.channel[0], g = rgb.channel[1], b = rgb.channel[2];
  const Vec value = max(r, max(g, b));
  const Vec chroma = value - min(r, min(g, b));
  const Vec sector = b == value ? splat(4) : (g == value ? splat(2) : Vec{});
  const Vec offset = b == value ? r - g : (g == value ? b - r : g - b);
  const Vec hue = (sector + offset / chroma) / 6;
  const Mask grey = chroma == 0;
  return {{grey ? Vec{} : (hue < 0 ? hue + 1 : hue), grey ? Vec{} : chroma / value, value}};
}

/// Red and green as shares of the sum, from RGB in [0, 1].
RIEMETRIC_INLINE Color nrng(const Color& rgb) {
  const Vec scale = 1.0 / max(rgb.channel[0] + rgb.channel[1] + rgb.channel[2], splat(1.0 / 255));
  return {{rgb.channel[0] * scale, rgb.channel[1] * scale, Vec{}}};
}

}  // namespace riemetric::RIEMETRIC_SET
