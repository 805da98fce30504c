#include <algorithm>
#include <cmath>

#include "riemetric/descriptors/lomo.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// A Gaussian blur of one axis, cut at 4σ, with the edge repeated.
Matrix blur_matrix(Index length, double sigma) {
  const Index reach = std::lround(4 * sigma);
  Vector taps =
      (-0.5 * Vector::LinSpaced(2 * reach + 1, -reach / sigma, reach / sigma).array().square())
          .exp();
  taps /= taps.sum();
  Matrix blur = Matrix::Zero(length, length);
  for (Index i = 0; i < length; ++i) {
    const Index first = std::max<Index>(i - reach, 0);
    const Index count = std::min(i + reach + 1, length) - first;
    const Index before = first - (i - reach);
    blur.row(i).segment(first, count) = taps.segment(before, count);
    blur(i, 0) += taps.head(before).sum();
    blur(i, length - 1) += taps.tail(taps.size() - before - count).sum();
  }
  return blur;
}

double percentile(Vector& values, double share) {
  const double position = share * (values.size() - 1);
  double* const below = values.data() + static_cast<Index>(position);
  double* const end = values.data() + values.size();
  std::nth_element(values.data(), below, end);
  return below + 1 == end ? *below
                          : std::lerp(*below, *std::min_element(below + 1, end),
                                      position - std::floor(position));
}

/// Rounds to the nearest of 0..255.
double to_byte(double value) {
  constexpr double kRounder = 0x1.8p52;
  return std::clamp(value, 0.0, 255.0) + kRounder - kRounder;
}

}  // namespace

Image retinex(const Image& image) {
  const Index count = image.height * image.width;
  const std::uint8_t* rgb = image.pixels.data();
  Matrix intensity(image.height, image.width);
  for (Index i = 0; i < count; ++i)
    intensity.data()[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2] + 3) / 3.0;
  Matrix ratio = intensity.cwiseAbs2();
  for (const double sigma : {5.0, 20.0}) {
    ratio.array() /= product(product(blur_matrix(image.height, sigma), intensity),
                             blur_matrix(image.width, sigma).transpose())
                         .array();
  }
  const Vector contrast =
      Eigen::Map<Vector>(ratio.data(), count).unaryExpr([](double x) { return std::log(x); });
  Vector sorted = contrast;
  const double low = percentile(sorted, 0.01);
  const double spread = percentile(sorted, 0.99) - low;
  // A flat image has no contrast to stretch, only rounding.
  if (spread < 1e-12) return image;

  Image result = image;
  for (Index i = 0; i < count; ++i, rgb += 3) {
    const double target = to_byte(255 * (contrast[i] - low) / spread) + 1;
    const double gain =
        std::min(256 / (std::max({rgb[0], rgb[1], rgb[2]}) + 1.0), target / intensity.data()[i]);
    for (Index c = 0; c < 3; ++c)
      result.pixels[3 * i + c] = static_cast<std::uint8_t>(to_byte((rgb[c] + 1) * gain - 1));
  }
  return result;
}

}  // namespace riemetric
