#include "riemetric/learning/mmd.hpp"

#include <algorithm>
#include <cmath>

#include "descriptors/principal_axes.hpp"
#include "learning/linear_patches.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/learning/hulls.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

using Patches = std::vector<MeanAndAxes>;

std::vector<Patches> cut(FrameSets sets, const MmdOptions& options) {
  require_short_sets(sets);
  std::vector<Patches> all(sets.size());
  parallel_for(std::ssize(sets), [&](Index i) {
    const Matrix frames = finite_frames(sets, i);
    for (const Indices& members : linear_patches(frames, options.nonlinearity, frames.rows())) {
      all[i].push_back(mean_and_axes(frames(members, Eigen::all), options.energy));
      all[i].back().mean.normalize();
    }
  });
  return all;
}

double patch_distance(const MeanAndAxes& a, const MeanAndAxes& b, Index year) {
  constexpr double kTiny = 1e-12;
  const double cosine = a.mean.dot(b.mean);
  const Matrix overlap = product(a.axes, b.axes.transpose());
  const double angles = std::max<Index>(std::min(overlap.rows(), overlap.cols()), 1);
  if (year == 2012)
    return std::sqrt(std::max(2 - cosine * cosine - overlap.squaredNorm() / angles, 0.0));
  return 0.5 / std::max(cosine, kTiny) +
         0.5 / std::max(singular_values(overlap).sum() / angles, kTiny);
}

void require_valid(const MmdOptions& options) {
  if ((options.year != 2008 && options.year != 2012) ||
      !(options.energy > 0 && options.energy <= 1 && options.nonlinearity >= 1)) {
    fail(
        "MMD: the year is 2008 or 2012, energy above 0 and at most 1, and nonlinearity at least 1");
  }
}

}  // namespace

Matrix mmd_distances(FrameSets queries, FrameSets gallery, const MmdOptions& options) {
  require_same_features(queries, gallery);
  require_valid(options);
  const std::vector<Patches> rows = cut(queries, options);
  const std::vector<Patches> columns = cut(gallery, options);
  Matrix distances = Matrix::Constant(rows.size(), columns.size(), HUGE_VAL);
  parallel_for(distances.rows(), [&](Index i) {
    for (Index j = 0; j < distances.cols(); ++j) {
      for (const MeanAndAxes& a : rows[i]) {
        for (const MeanAndAxes& b : columns[j])
          distances(i, j) = std::min(distances(i, j), patch_distance(a, b, options.year));
      }
    }
  });
  return distances;
}

MmdOptions fit_mmd(FrameSets sets, const MmdOptions& options) {
  require_valid(options);
  require_short_sets(sets);
  mean_squared_frame_distance(sets);  // It names a set with NaN, and refuses identical frames.
  return options;
}

}  // namespace riemetric
