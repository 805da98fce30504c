#include "support.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <random>

#include "riemetric/core/error.hpp"

namespace riemetric::testing {

using Solver = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

Matrix random_matrix(Index rows, Index cols, unsigned seed) {
  std::mt19937 generator(seed);
  std::normal_distribution<double> normal;
  return Matrix::NullaryExpr(rows, cols, [&] { return normal(generator); });
}

MatrixBatch random_spd(Index count, Index order, double condition, unsigned seed) {
  MatrixBatch batch(count, order, order);
  for (Index i = 0; i < count; ++i) {
    double position = 0;
    batch[i] = reference_function(random_matrix(order, order, seed + i), [&](double) {
      return std::pow(condition, position++ / std::max<Index>(order - 1, 1));
    });
  }
  return batch;
}

Matrix reference_function(const Matrix& a, const std::function<double(double)>& f) {
  const Solver solver(Eigen::MatrixXd(0.5 * (a + a.transpose())));
  Matrix result = Matrix::Zero(a.rows(), a.cols());
  for (Index k = 0; k < a.rows(); ++k) {
    const auto vector = solver.eigenvectors().col(k);
    result += f(solver.eigenvalues()[k]) * vector * vector.transpose();
  }
  return 0.5 * (result + result.transpose());
}

double difference(const Matrix& a, const Matrix& b) {
  if (a.rows() != b.rows() || a.cols() != b.cols() || (a - b).hasNaN()) return HUGE_VAL;
  return (a - b).cwiseAbs().maxCoeff();
}

std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace riemetric::testing
