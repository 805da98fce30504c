#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"
#include "support.hpp"

namespace riemetric::testing {
namespace {

TEST(Products, TilesAgreeWithPlainLoops) {
  const Matrix a = random_matrix(230, 190, 1);
  const Matrix b = random_matrix(230, 260, 2);
  EXPECT_LT(difference(product(a.transpose(), b), a.transpose().lazyProduct(b)), 1e-12);
  EXPECT_LT(difference(product(b.transpose(), a.leftCols(150)),
                       b.transpose().lazyProduct(a.leftCols(150))),
            1e-12);
  EXPECT_LT(difference(gram(b), b.lazyProduct(b.transpose())), 1e-12);
}

TEST(Products, OuterSumsTakeBothSigns) {
  const Matrix vectors = random_matrix(150, 5, 3);
  const Vector weights = random_matrix(1, 150, 4);
  const Matrix scaled = weights.asDiagonal() * vectors;
  EXPECT_LT(
      difference(weighted_outer_sum(vectors, weights), vectors.transpose().lazyProduct(scaled)),
      1e-12);
}

TEST(Products, DistancesSurviveADistantOrigin) {
  const Matrix points{{1e9, 1e9}, {1e9 + 3, 1e9 + 4}};
  EXPECT_LT(difference(squared_distances(points, points), Matrix{{0, 25}, {25, 0}}), 1e-12);
}

TEST(Decompositions, GeneralizedEigenvectorsSolveTheirEquation) {
  const MatrixBatch pair = random_spd(2, 9, 50, 5);
  const auto [values, vectors] = generalized_eigen(pair[0], cholesky(pair[1]).value_or(Matrix()));
  const Matrix right = product(vectors, pair[1]);
  EXPECT_LT(difference(product(vectors, pair[0]), values.asDiagonal() * right), 1e-11);
  EXPECT_LT(difference(product(right, vectors.transpose()), Matrix::Identity(9, 9)), 1e-12);
}

TEST(Decompositions, SingularVectorsRebuildTheMatrix) {
  for (const Matrix& a : {random_matrix(4, 9, 6), random_matrix(9, 4, 7)}) {
    const auto [values, left, right] = svd(a);
    EXPECT_LT(difference(product(left.transpose(), Matrix(values.asDiagonal() * right)), a), 1e-13);
  }
}

TEST(Decompositions, PivotedCholeskyFindsTheRank) {
  const Matrix a = gram(random_matrix(8, 3, 8));
  const auto [factor, pivots] = pivoted_cholesky(a, 1e-13);
  EXPECT_EQ(factor.cols(), 3);
  EXPECT_LT(difference(gram(factor), a(pivots, pivots)), 1e-13);
  EXPECT_FALSE(cholesky(-a));
}

}  // namespace
}  // namespace riemetric::testing
