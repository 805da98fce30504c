#include "riemetric/descriptors/lomo.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/dispatch.hpp"
#include "descriptors/kernels/lomo_codes.hpp"
#include "riemetric/core/error.hpp"

namespace riemetric {
namespace {

constexpr Index kWindow = 10;
constexpr Index kStep = 5;
constexpr int kScales = 3;
constexpr Index kColorBins = 512;
constexpr Index kTextureBins = 81;
constexpr int kRadii[] = {3, 5};

using Codes = Table<std::uint16_t>;

Index windows_along(Index length) { return length < kWindow ? 0 : (length - kWindow) / kStep + 1; }

/// A scale is used if it holds a window and, for texture, a whole neighbourhood.
bool fits(Index height, Index width, int radius) {
  return std::min(height, width) >= std::max<Index>(kWindow, 2 * radius + 1);
}

/// Averages 2×2 blocks. The order of the sum decides ties in the texture codes.
Matrix halved(const MatrixView& a) {
  return Matrix::NullaryExpr(a.rows() / 2, a.cols() / 2, [&](Index y, Index x) {
    return (a(2 * y, 2 * x) + a(2 * y + 1, 2 * x) + a(2 * y, 2 * x + 1) + a(2 * y + 1, 2 * x + 1)) /
           4;
  });
}

/// Appends log(1 + the largest count in a window) for each row of windows and each bin.
void pool(const Codes& codes, Index bins, double*& target) {
  static const auto logarithms = [] {
    std::array<double, kWindow * kWindow + 1> table{};
    for (std::size_t count = 0; count < table.size(); ++count) table[count] = std::log(1.0 + count);
    return table;
  }();
  // A window is 2×2 cells, so each pixel is counted once.
  const Index cells = windows_along(codes.cols()) + 1;
  Table<std::uint8_t> above = Table<std::uint8_t>::Zero(cells, bins);
  Table<std::uint8_t> below = above;
  std::vector<std::uint8_t> most(bins);
  for (Index band = 0; band <= windows_along(codes.rows()); ++band) {
    above.swap(below);
    below.setZero();
    for (Index y = band * kStep; y < (band + 1) * kStep; ++y) {
      for (Index x = 0; x < kStep; ++x) {
        for (Index cell = 0; cell < cells; ++cell) ++below(cell, codes(y, cell * kStep + x));
      }
    }
    if (band == 0) continue;
    std::ranges::fill(most, 0);
    std::uint8_t* __restrict largest = most.data();
    for (Index cell = 0; cell + 1 < cells; ++cell) {
      const std::uint8_t* top = &above(cell, 0);
      const std::uint8_t* bottom = &below(cell, 0);
      for (Index bin = 0; bin < bins; ++bin) {
        largest[bin] = std::max<std::uint8_t>(
            largest[bin], top[bin] + top[bins + bin] + bottom[bin] + bottom[bins + bin]);
      }
    }
    for (const std::uint8_t count : most) *target++ = logarithms[count];
  }
}

void describe_color(const Image& image, double* target) {
  const Index count = image.height * image.width;
  Matrix planes = Matrix::Zero(3, count + kLomoSlack);
  planes.leftCols(count) = Eigen::Map<const Table<std::uint8_t>>(image.pixels.data(), count, 3)
                               .transpose()
                               .cast<double>();
  planes /= 255;
  dispatch([&](auto set) { quantize_hsv<set>(planes.data(), planes.cols(), count); });
  std::array<Matrix, 3> levels;
  for (Index c = 0; c < 3; ++c)
    levels[c] = Eigen::Map<Matrix>(&planes(c, 0), image.height, image.width);
  for (int scale = 0; scale < kScales && fits(levels[0].rows(), levels[0].cols(), 0); ++scale) {
    pool((levels[0] + 8 * levels[1] + 64 * levels[2]).cast<std::uint16_t>(), kColorBins, target);
    for (Matrix& level : levels) level = halved(level).cast<int>().cast<double>();
  }
}

void describe_texture(Matrix grey, int radius, double* target) {
  for (int scale = 0; scale < kScales && fits(grey.rows(), grey.cols(), radius);
       ++scale, grey = halved(grey)) {
    const Index width = grey.cols();
    Matrix padded(grey.rows() + 2 * radius, width + 2 * radius + kLomoSlack);
    for (Index y = 0; y < padded.rows(); ++y) {
      const auto row = grey.row(std::clamp<Index>(y - radius, 0, grey.rows() - 1));
      padded.row(y) << Vector::Constant(radius, row[0]), row,
          Vector::Constant(radius + kLomoSlack, row[width - 1]);
    }
    Matrix codes(grey.rows(), width + kLomoSlack);
    dispatch([&](auto set) {
      for (Index y = 0; y < grey.rows(); ++y) {
        texture_codes<set>(&padded(y + radius, radius), padded.cols(), radius, width, &codes(y, 0));
      }
    });
    pool(codes.leftCols(width).cast<std::uint16_t>(), kTextureBins, target);
  }
}

}  // namespace

Indices lomo_block_lengths(Index height, Index width) {
  if (!fits(height, width, kRadii[1]) || std::max(height, width) > 2048) {
    fail("LOMO: the image size must be from 11 to 2048 on each side, not ", height, "×", width);
  }
  Indices lengths;
  for (const int radius : {0, kRadii[0], kRadii[1]}) {
    Index rows = 0;
    for (int scale = 0; scale < kScales && fits(height >> scale, width >> scale, radius); ++scale) {
      rows += windows_along(height >> scale);
    }
    lengths.push_back(rows * (radius == 0 ? kColorBins : kTextureBins));
  }
  return lengths;
}

Vector lomo(const Image& for_color, const Image& for_texture) {
  const Indices lengths = lomo_block_lengths(for_color.height, for_color.width);
  if (for_color.channels != 3 || for_texture.channels != 3 ||
      for_color.height != for_texture.height || for_color.width != for_texture.width) {
    fail("lomo: give two RGB images of one size");
  }
  Matrix grey(for_texture.height, for_texture.width);
  for (Index i = 0; i < grey.size(); ++i) {
    const std::uint8_t* rgb = &for_texture.pixels[3 * i];
    const double luma =
        0.298936021293775 * rgb[0] + 0.587043074451121 * rgb[1] + 0.114020904255103 * rgb[2];
    const int rounded = static_cast<int>(2 * luma + 1) / 2;
    grey.data()[i] = rounded / 255.0;
  }
  Vector descriptor(lengths[0] + lengths[1] + lengths[2]);
  Index first = 0;
  for (std::size_t part = 0; part < lengths.size(); first += lengths[part++]) {
    part == 0 ? describe_color(for_color, descriptor.data())
              : describe_texture(grey, kRadii[part - 1], &descriptor[first]);
    descriptor.segment(first, lengths[part]).normalize();
  }
  return descriptor;
}

}  // namespace riemetric
