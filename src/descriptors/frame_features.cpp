#include "riemetric/descriptors/frame_features.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "descriptors/area_weights.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// A position in [0, bins − 1], shared linearly between two bins.
struct Share {
  Share(double position, Index bins) {
    position = std::clamp(position, 0.0, bins - 1.0);
    lower = std::min(static_cast<Index>(position), bins - 2);
    weight[1] = position - lower;
    weight[0] = 1 - weight[1];
  }
  Index lower;
  double weight[2]{};
};

/// Adds `amount` to the 8 bins round a point of a histogram with `second` × `third` inner bins.
void add_trilinear(double* bins, Share a, Share b, Share c, Index second, Index third,
                   double amount) {
  for (Index corner = 0; corner < 8; ++corner) {
    const Index i = corner / 4, j = corner / 2 % 2, k = corner % 2;
    bins[((a.lower + i) * second + b.lower + j) * third + (c.lower + k) % third] +=
        amount * a.weight[i] * b.weight[j] * c.weight[k];
  }
}

Matrix root_of_shares(Matrix histograms) {
  for (auto row : histograms.rowwise()) {
    if (row.sum() > 0) row = (row / row.sum()).cwiseSqrt().eval();
  }
  return histograms;
}

}  // namespace

Matrix grey_thumbnails(const Matrix& frames, FrameShape shape, Index height, Index width) {
  const Vector luma = shape.channels == 3 ? Vector{{0.299, 0.587, 0.114}}
                                          : Vector::Constant(shape.channels, 1.0 / shape.channels);
  const Matrix down = area_weights(height, shape.height);
  const Matrix across = area_weights(width, shape.width);
  const Matrix across_channels = Matrix::NullaryExpr(
      shape.width * shape.channels, width,
      [&](Index j, Index x) { return across(x, j / shape.channels) * luma[j % shape.channels]; });
  const Matrix narrow = product(
      Eigen::Map<const Matrix>(frames.data(), frames.rows() * shape.height, across_channels.rows()),
      across_channels);
  MatrixBatch thumbnails(frames.rows(), height, width);
  for (Index i = 0; i < frames.rows(); ++i) {
    multiply(down, narrow.middleRows(i * shape.height, shape.height), thumbnails[i]);
  }
  return std::move(thumbnails.flat);
}

Matrix orientation_histograms(const Matrix& frames, Index height, Index width) {
  constexpr Index kCells = 5;
  constexpr Index kOrientations = 9;
  Matrix histograms = Matrix::Zero(frames.rows(), kCells * kCells * kOrientations);
  for (Index i = 0; i < frames.rows(); ++i) {
    const Eigen::Map<const Matrix> image(frames.row(i).data(), height, width);
    for (Index y = 0; y < height; ++y) {
      const Share row((y + 0.5) * kCells / height - 0.5, kCells);
      for (Index x = 0; x < width; ++x) {
        const double gx =
            image(y, std::min(x + 1, width - 1)) - image(y, std::max<Index>(x - 1, 0));
        const double gy =
            image(std::min(y + 1, height - 1), x) - image(std::max<Index>(y - 1, 0), x);
        if (gx == 0 && gy == 0) continue;
        // An edge and its negative count alike, so the last bin wraps round to the first.
        const double turn = std::atan(gy / gx) / std::numbers::pi + 0.5;
        add_trilinear(histograms.row(i).data(), row,
                      Share((x + 0.5) * kCells / width - 0.5, kCells),
                      Share(turn * kOrientations, kOrientations + 1), kCells, kOrientations,
                      std::sqrt(gx * gx + gy * gy));
      }
    }
  }
  return root_of_shares(std::move(histograms));
}

Matrix color_histograms(const Matrix& frames) {
  constexpr Index kBins = 6;
  Matrix histograms = Matrix::Zero(frames.rows(), kBins * kBins * kBins);
  for (Index i = 0; i < frames.rows(); ++i) {
    const auto share = [&](Index j) { return Share(frames(i, j) * (kBins - 1), kBins); };
    for (Index j = 0; j < frames.cols(); j += 3) {
      add_trilinear(histograms.row(i).data(), share(j), share(j + 1), share(j + 2), kBins, kBins,
                    1);
    }
  }
  return root_of_shares(std::move(histograms));
}

Indices correlated_neighbors(const std::vector<Matrix>& sets) {
  const Index features = sets.front().cols();
  Vector mean = Vector::Zero(features);
  for (const Matrix& frames : sets) mean += frames.colwise().mean() / sets.size();
  OuterSum sum(features);
  for (const Matrix& frames : sets) sum.add(frames.rowwise() - mean, 1.0 / frames.rows());
  const Matrix scatter = sum.finish();
  const Vector scale =
      (scatter.diagonal().array() + 1e-12 * scatter.trace() + 1e-300).rsqrt().transpose();
  Indices neighbors;
  for (Index j = 0; j < features; ++j) {
    // Rounding keeps equal correlations equal at any scale of the features.
    Vector correlation = (1e9 * scale[j] * scatter.row(j).cwiseProduct(scale)).array().round();
    correlation[j] = -HUGE_VAL;
    for (Index k = 0; k < kNeighborsPerFeature; ++k) {
      neighbors.push_back(std::max_element(correlation.begin(), correlation.end()) -
                          correlation.begin());
      correlation[neighbors.back()] = -HUGE_VAL;
    }
  }
  return neighbors;
}

Matrix local_contrasts(const Matrix& frames, const Indices& neighbors) {
  const Matrix squares = Matrix::NullaryExpr(frames.rows(), frames.cols(), [&](Index i, Index j) {
    double sum = 0;
    for (Index k = 0; k < kNeighborsPerFeature; ++k) {
      sum += std::pow(frames(i, j) - frames(i, neighbors[j * kNeighborsPerFeature + k]), 2);
    }
    return sum / kNeighborsPerFeature;
  });
  return squares.cwiseSqrt().cwiseSqrt();
}

}  // namespace riemetric
