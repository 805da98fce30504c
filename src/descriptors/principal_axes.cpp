#include "descriptors/principal_axes.hpp"

#include <algorithm>
#include <limits>

#include "riemetric/core/error.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {

std::vector<Eigensystem> principal_axes(const std::vector<Matrix>& frames, Index most) {
  std::vector<Matrix> grams;
  for (const Matrix& x : frames) {
    grams.push_back(x.rows() < x.cols() ? gram(x) : gram(x.transpose()));
    if (!grams.back().diagonal().allFinite()) fail("the features overflow; scale them down");
  }
  std::vector<Eigensystem> systems = symmetric_eigen(grams);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    auto& [values, vectors] = systems[i];
    const double noise =
        4 * values.size() * std::numeric_limits<double>::epsilon() * values.maxCoeff();
    const Index rank = std::min(most, (values.array() > noise).count());
    values = values.tail(rank).reverse().eval();
    vectors = vectors.bottomRows(rank).colwise().reverse().eval();
    if (rank == 0 || frames[i].rows() >= frames[i].cols()) continue;
    vectors = product(Matrix(values.cwiseSqrt().cwiseInverse().asDiagonal() * vectors), frames[i]);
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

MeanAndAxes mean_and_axes(Matrix frames, double energy) {
  Vector mean = center_rows(frames);
  const Eigensystem system = principal_axes({frames}, frames.rows())[0];
  const Index kept = count_for_energy(system.values, energy);
  return {std::move(mean),
          kept == 0 ? Matrix(0, frames.cols()) : Matrix(system.vectors.topRows(kept))};
}

}  // namespace riemetric
