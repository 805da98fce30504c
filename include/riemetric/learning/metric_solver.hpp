// The closed-form metric of GMML (Zadeh, Hosseini and Sra, ICML 2016) and RMML.
//
// P and N are sums of squared differences over similar and dissimilar pairs. The minimiser of
// tr(AP) + tr(A⁻¹N) is the midpoint of the geodesic from P⁻¹ to N. The weight t moves it towards
// P⁻¹. (The authors' programs call 1 − t by that name.)
#pragma once

#include <array>

#include "riemetric/core/matrix.hpp"

namespace riemetric {

enum class MetricSolver {
  printed,  ///< exp((−t log P + (1 − t) log N) / 2): equation 21 of the RMML paper.
  full,     ///< The same without the halving: its equation 20 at t = ½.
  airm      ///< P^−½ (P^½ N P^½)^(1−t) P^−½: the exact geodesic, which the authors' code runs.
};
constexpr auto names_of(MetricSolver) { return std::array{"printed", "full", "airm"}; }

struct PairSums {
  Matrix similar;     ///< P
  Matrix dissimilar;  ///< N
};

/// The metrics for every t. The factorisations that they share are done once.
class MetricPath {
 public:
  /// Adds `regularization` to both diagonals. Throws InputError if either sum is then singular.
  MetricPath(PairSums sums, double regularization, MetricSolver solver);

  /// A, for t from 0 to 1.
  [[nodiscard]] Matrix at(double t) const;

 private:
  MetricSolver solver_;
  PairSums logarithms_;
  Matrix directions_;
  Vector stretches_;
};

}  // namespace riemetric
