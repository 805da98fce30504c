#include "descriptors/kernels/lomo_codes.hpp"

#include "descriptors/kernels/color.hpp"

namespace riemetric {

using namespace RIEMETRIC_SET;

template <InstructionSet>
void quantize_hsv(double* planes, std::ptrdiff_t stride, std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; i += kLanes) {
    const Color color =
        hsv({{load(planes + i), load(planes + stride + i), load(planes + 2 * stride + i)}});
    for (int c = 0; c < 3; ++c) {
      const Vec scaled = 8 * color.channel[c];
      const Vec nearest = scaled + 0x1p52 - 0x1p52;
      store(planes + c * stride + i, min(nearest > scaled ? nearest - 1 : nearest, splat(7)));
    }
  }
}

template <InstructionSet>
void texture_codes(const double* grey, std::ptrdiff_t stride, int radius, std::ptrdiff_t count,
                   double* codes) {
  constexpr double kTolerance = 0.3;
  const std::ptrdiff_t offsets[] = {radius * stride, -radius, -radius * stride, radius};
  for (std::ptrdiff_t i = 0; i < count; i += kLanes) {
    const Vec centre = load(grey + i);
    Vec code{};
    for (const std::ptrdiff_t offset : offsets) {
      const Vec neighbor = load(grey + i + offset);
      code = 3 * code + (neighbor < (1 - kTolerance) * centre
                             ? splat(1)
                             : (neighbor > (1 + kTolerance) * centre ? splat(2) : Vec{}));
    }
    store(codes + i, code);
  }
}

template void quantize_hsv<kSet>(double*, std::ptrdiff_t, std::ptrdiff_t);
template void texture_codes<kSet>(const double*, std::ptrdiff_t, int, std::ptrdiff_t, double*);

}  // namespace riemetric
