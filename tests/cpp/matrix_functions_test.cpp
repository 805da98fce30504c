#include "riemetric/linalg/matrix_functions.hpp"

#include <cmath>

#include "core/dispatch.hpp"
#include "linalg/kernels/batch_kernels.hpp"
#include "linalg/log_poles.hpp"
#include "support.hpp"

namespace riemetric::testing {
namespace {

RIEMETRIC_ON_EVERY_SET(MatrixFunctions);

double log_of(double x) { return std::log(x); }

TEST(LogTables, MeetTheirStatedError) {
  for (const auto& [tables, tolerance] :
       {std::pair(kCoarseLogTables, 1.01e-7), std::pair(kFullLogTables, 4e-15)}) {
    for (const LogTable& table : std::span(tables.tables, tables.count)) {
      ASSERT_LE(table.count, kMostPoles);
      ASSERT_EQ(table.count % kPoleBlock, 0);
      for (int step = 0; step <= 2000; ++step) {
        const long double x = std::pow(table.condition, -step / 2000.0);
        long double sum = table.constant;
        for (const LogPole& pole : std::span(table.poles, table.count)) {
          sum += pole.weight / (x + pole.shift);
        }
        ASSERT_LT(std::abs(sum - std::log(x)), tolerance) << table.count << " poles at " << x;
      }
    }
  }
}

TEST_P(MatrixFunctions, LogOfAKnownMatrix) {
  // The eigenvalues are 3 and 1, along (1, 1) and (1, −1).
  const Matrix a{{2, 1}, {1, 2}};
  EXPECT_LT(difference(logm(as_batch(a))[0], Matrix::Constant(2, 2, std::log(3) / 2)), 1e-14);
}

TEST_P(MatrixFunctions, LaneLogAgreesWithAnEigensolverAtEveryOrder) {
  for (int order = 1; order <= 47; order += order < 14 ? 1 : 11) {
    for (const double condition : {1.0, 30.0, 1e4, 1e7}) {
      const MatrixBatch batch = random_spd(11, order, condition, 1);
      MatrixBatch logs(11, order, order);
      bool done[11] = {};
      const SymmetricBatchJob job{batch.flat.data(), logs.flat.data(), done, 11, order};
      dispatch([&](auto set) { log_kernel<set>(job); });
      for (Index i = 0; i < batch.count(); ++i) {
        ASSERT_TRUE(done[i] ||
                    batch[i].diagonal().maxCoeff() > 1e4 * batch[i].diagonal().minCoeff());
        if (!done[i]) continue;
        ASSERT_LT(difference(logs[i], reference_function(batch[i], log_of)),
                  5e-14 + 2e-15 * condition)
            << "order " << order << ", condition " << condition;
      }
    }
  }
}

TEST_P(MatrixFunctions, ExponentialsAndPowersAgreeWithAnEigensolver) {
  for (const auto& [count, order] :
       {std::pair(11, 1), std::pair(11, 6), std::pair(9, 19), std::pair(1, 83), std::pair(3, 83)}) {
    const MatrixBatch batch = random_spd(count, order, 8, 5);
    const MatrixBatch exponentials = expm(batch);
    const MatrixBatch powers = powm(batch, -0.3);
    for (Index i = 0; i < count; ++i) {
      EXPECT_LT(difference(exponentials[i],
                           reference_function(batch[i], [](double x) { return std::exp(x); })),
                2e-10);
      EXPECT_LT(difference(powers[i], reference_function(
                                          batch[i], [](double x) { return std::pow(x, -0.3); })),
                1e-13);
    }
  }
}

TEST_P(MatrixFunctions, EigenvectorsHaveSmallResiduals) {
  std::vector<Matrix> matrices{Matrix::Identity(7, 7), Matrix::Ones(7, 7), Matrix::Zero(7, 7)};
  for (unsigned seed = 0; seed < 9; ++seed)
    matrices.push_back(random_spd(1, 7 - seed / 8, 1e3, seed)[0]);
  const std::vector<Eigensystem> systems = symmetric_eigen(matrices);
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    const auto& [values, vectors] = systems[i];
    EXPECT_LT(difference(vectors.lazyProduct(matrices[i]), values.asDiagonal() * vectors), 1e-11);
    EXPECT_LT(difference(vectors.lazyProduct(vectors.transpose()),
                         Matrix::Identity(values.size(), values.size())),
              1e-14);
  }
}

TEST_P(MatrixFunctions, LogTurnsScaleIntoAShift) {
  const Matrix a = random_spd(1, 6, 100, 2)[0];
  for (const double scale : {1e-200, 1e-30, 1e30, 1e200}) {
    const Matrix expected = logm(as_batch(a))[0] + std::log(scale) * Matrix::Identity(6, 6);
    EXPECT_LT(difference(logm(as_batch(scale * a))[0], expected), 1e-12) << scale;
  }
}

TEST_P(MatrixFunctions, LogOfADiagonalMatrixBeyondTheTables) {
  const Matrix a = Vector{{1e-12, 1, 1, 1e-3}}.asDiagonal();
  const Matrix expected = a.diagonal().array().log().matrix().asDiagonal();
  EXPECT_LT(difference(logm(as_batch(a))[0], expected), 1e-13);
}

TEST_P(MatrixFunctions, ResultsDoNotDependOnNeighbours) {
  MatrixBatch batch(9, 7, 7);
  for (Index i = 0; i < 9; ++i) batch[i] = random_spd(1, 7, std::pow(10, i), 3)[0];
  const MatrixBatch together = logm(batch);
  for (Index i = 0; i < 9; ++i) {
    EXPECT_EQ(difference(logm(batch.view().slice(i, 1))[0], together[i]), 0) << i;
  }
}

TEST_P(MatrixFunctions, ErrorsNameTheMatrix) {
  MatrixBatch batch = random_spd(20, 4, 10, 4);
  batch[17].setOnes();
  EXPECT_ERROR(logm(batch), "matrix 17 is not positive definite");
  batch[9](0, 3) += 0.1;
  EXPECT_ERROR(logm(batch), "matrix 9 is not symmetric");
  batch[2](1, 3) = NAN;
  EXPECT_ERROR(logm(batch), "matrix 2 contains NaN");
}

}  // namespace
}  // namespace riemetric::testing
