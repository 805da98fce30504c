#pragma once

namespace riemetric {

/// Luma differences run from 0 to this, exclusive.
inline constexpr int kLumaRange = 220;

/// Functions of small integers that are cheaper to look up than to evaluate.
struct PixelTables {
  /// sRGB value → linear light.
  double linear[256];
  /// [|a|][|b|]: the part of the gradient (a, b) that goes to the orientation bin along a. The
  /// magnitude √(a² + b²)/235 is split between the two axes linearly in the angle.
  double gradient_share[kLumaRange][kLumaRange];
};

const PixelTables& pixel_tables();

}  // namespace riemetric
