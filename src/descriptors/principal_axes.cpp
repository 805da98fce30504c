#include "descriptors/principal_axes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "riemetric/core/error.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {

SetMoments moments_of(FrameSets sets, Index set, bool center, double power) {
  const FrameSet& source = sets[set];
  const auto read = [&](Index first, Index count) {
    Matrix x = source.part(first, count).matrix();
    if (power == 1) return x;
    return Matrix(
        x.unaryExpr([&](double v) { return std::copysign(std::pow(std::abs(v), power), v); }));
  };
  SetMoments moments;
  if (source.count < source.features) {
    moments.frames = read(0, source.count);
    if (center) moments.mean = center_rows(moments.frames);
    moments.gram = gram(moments.frames);
  } else {
    constexpr Index kBlock = 384;
    moments.gram = allocate(source.features, source.features);
    for (Index seen = 0; seen < source.count; seen += kBlock) {
      Matrix x = read(seen, std::min(kBlock, source.count - seen));
      const Vector mean = center ? center_rows(x) : Vector();
      add_gram(x.transpose(), moments.gram, 1, seen == 0 ? 0 : 1);
      if (seen == 0) moments.mean = mean;
      if (seen == 0 || !center) continue;
      // Two scatters add up with a term for the gap between their means.
      const Matrix gap = mean - moments.mean;
      const double share = 1.0 * x.rows() / (seen + x.rows());
      add_gram(gap.transpose(), moments.gram, seen * share);
      moments.mean += share * gap;
    }
    mirror_lower(moments.gram);
  }
  if (!moments.gram.diagonal().allFinite()) {
    finite_frames(sets, set);
    fail("the features of set ", set, " overflow; scale them down");
  }
  return moments;
}

std::vector<Eigensystem> principal_axes(std::vector<SetMoments> sets, Index most) {
  std::vector<Matrix> grams(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) grams[i] = std::move(sets[i].gram);
  std::vector<Eigensystem> systems = symmetric_eigen(grams);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    auto& [values, vectors] = systems[i];
    const double noise =
        4 * values.size() * std::numeric_limits<double>::epsilon() * values.maxCoeff();
    const Index rank = std::min(most, (values.array() > noise).count());
    values = values.tail(rank).reverse().eval();
    vectors = vectors.bottomRows(rank).colwise().reverse().eval();
    if (rank == 0 || sets[i].frames.size() == 0) continue;
    vectors =
        product(Matrix(values.cwiseSqrt().cwiseInverse().asDiagonal() * vectors), sets[i].frames);
    // The Gram matrix leaves an axis orthogonal only to ε·(largest value / its value).
    if (values[0] > 1e3 * values[rank - 1]) orthonormalize(vectors);
  }
  return systems;
}

Index count_for_energy(const Vector& variances, double energy) {
  const double wanted = std::min(energy, 1 - 1e-14) * variances.sum();
  Index count = 0;
  for (double kept = 0; kept < wanted && count < variances.size(); ++count)
    kept += variances[count];
  return count;
}

MeanAndAxes mean_and_axes(const Matrix& frames, double energy) {
  std::vector sets{moments_of(std::array{as_frame_set(frames)}, 0, true)};
  Vector mean = sets[0].mean;
  const Eigensystem system = principal_axes(std::move(sets), frames.rows())[0];
  const Index kept = count_for_energy(system.values, energy);
  return {std::move(mean),
          kept == 0 ? Matrix(0, frames.cols()) : Matrix(system.vectors.topRows(kept))};
}

}  // namespace riemetric
