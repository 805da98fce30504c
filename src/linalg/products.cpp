#include "riemetric/linalg/products.hpp"

#include <algorithm>
#include <cmath>

#include "core/lapack.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {
namespace {

template <class Scalar>
using Target = Eigen::Ref<Table<Scalar>>;

template <class Scalar>
Operand<Scalar> transpose(Operand<Scalar> a) {
  std::swap(a.rows, a.cols);
  a.transposed = !a.transposed;
  return a;
}

template <class Scalar>
Operand<Scalar> row_range(Operand<Scalar> a, Index begin, Index end) {
  a.data += a.transposed ? begin : begin * a.stride;
  a.rows = end - begin;
  return a;
}

template <class Scalar>
FortranInt stride_of(const Target<Scalar>& c) {
  return std::max(c.outerStride(), c.cols());
}

// A row-major matrix is its transpose to BLAS, so these compute Cᵀ = Bᵀ Aᵀ.
template <class Scalar>
void gemm(Operand<Scalar> a, Operand<Scalar> b, Target<Scalar> c, Scalar alpha, Scalar beta) {
  if (c.size() == 0) return;
  const Lapack blas;
  std::get<sizeof(Scalar) / 8>(std::pair(blas->sgemm, blas->dgemm))(
      b.transposed ? "T" : "N", a.transposed ? "T" : "N", FortranInt(b.cols), FortranInt(a.rows),
      FortranInt(a.cols), &alpha, b.data, FortranInt(b.stride), a.data, FortranInt(a.stride), &beta,
      c.data(), stride_of<Scalar>(c));
}

template <class Scalar>
void syrk(Operand<Scalar> a, Target<Scalar> c, Scalar alpha, Scalar beta) {
  if (c.size() == 0) return;
  const Lapack blas;
  std::get<sizeof(Scalar) / 8>(std::pair(blas->ssyrk, blas->dsyrk))(
      "U", a.transposed ? "N" : "T", FortranInt(a.rows), FortranInt(a.cols), &alpha, a.data,
      FortranInt(a.stride), &beta, c.data(), stride_of<Scalar>(c));
}

/// One tile per thread, and more where a tile would be too long to wait for on Ctrl-C.
Index tile_count(double multiplications, Index extent) {
  constexpr double kWorthAThread = 2e6;
  constexpr double kLongestTile = 2e10;
  constexpr Index kThinnestTile = 32;
  const auto threads = static_cast<Index>(
      std::clamp<double>(multiplications / kWorthAThread, 1, available_threads()));
  const auto rounds = static_cast<Index>(multiplications / kLongestTile / threads) + 1;
  return std::clamp<Index>(extent / kThinnestTile, 1, threads * rounds);
}

template <class Scalar>
void tiled_gemm(Operand<Scalar> a, Operand<Scalar> b, Target<Scalar> c, Scalar alpha, Scalar beta) {
  const Index extent = std::max(a.rows, b.cols);
  const Index tiles = tile_count(1.0 * a.rows * a.cols * b.cols, extent);
  if (tiles == 1) return gemm<Scalar>(a, b, c, alpha, beta);
  parallel_for(tiles, [&](Index tile) {
    const Index begin = extent * tile / tiles;
    const Index end = extent * (tile + 1) / tiles;
    if (a.rows == extent) {
      gemm<Scalar>(row_range(a, begin, end), b, c.middleRows(begin, end - begin), alpha, beta);
    } else {
      gemm<Scalar>(a, transpose(row_range(transpose(b), begin, end)),
                   c.middleCols(begin, end - begin), alpha, beta);
    }
  });
}

template <class Scalar>
void tiled_syrk(Operand<Scalar> a, Target<Scalar> c, Scalar alpha, Scalar beta) {
  const Index tiles = tile_count(0.5 * a.rows * a.rows * a.cols, a.rows);
  // Bands of the triangle with equal areas.
  const auto edge = [&](Index tile) { return std::lround(a.rows * std::sqrt(1.0 * tile / tiles)); };
  parallel_for(tiles, [&](Index tile) {
    const Index begin = edge(tile);
    const Index height = edge(tile + 1) - begin;
    const auto band = row_range(a, begin, begin + height);
    gemm<Scalar>(band, transpose(row_range(a, 0, begin)), c.block(begin, 0, height, begin), alpha,
                 beta);
    syrk<Scalar>(band, c.block(begin, begin, height, height), alpha, beta);
  });
}

template <class Scalar>
void mirror(Target<Scalar> c) {
  constexpr Index kBlock = 16;
  for (Index first = 0; first < c.rows(); first += kBlock) {
    for (Index j = first + 1; j < c.rows(); ++j) {
      for (Index i = first; i < std::min(j, first + kBlock); ++i) c(i, j) = c(j, i);
    }
  }
}

}  // namespace

void multiply(Operand<double> a, Operand<double> b, MatrixSpan c, double alpha, double beta) {
  tiled_gemm<double>(a, b, c, alpha, beta);
}

void multiply(Operand<float> a, Operand<float> b, Target<float> c, float alpha, float beta) {
  tiled_gemm<float>(a, b, c, alpha, beta);
}

void add_gram(Operand<double> a, MatrixSpan c, double alpha, double beta) {
  tiled_syrk<double>(a, c, alpha, beta);
}

void add_gram(Operand<float> a, Target<float> c, float alpha, float beta) {
  tiled_syrk<float>(a, c, alpha, beta);
}

void multiply_lower(Operand<double> a, Operand<double> b, MatrixSpan c) {
  const Index height = std::max<Index>(48, a.rows / 12);
  if (a.rows <= height) return gemm<double>(a, b, c, 1, 0);
  parallel_for(
      a.rows, std::max(height, grain_for(0.2 * a.rows * a.cols)), [&](Index begin, Index end) {
        for (Index top = begin; top < end; top += height) {
          const Index bottom = std::min(top + height, end);
          gemm<double>(row_range(a, top, bottom), transpose(row_range(transpose(b), 0, bottom)),
                       c.block(top, 0, bottom - top, bottom), 1, 0);
        }
      });
}

Matrix symmetric_product(Operand<double> a, Operand<double> b) {
  Matrix c = allocate(a.rows, a.rows);
  multiply_lower(a, b, c);
  mirror_lower(c);
  return c;
}

void set_symmetric_part(Operand<double> a, Operand<double> b, MatrixSpan c) {
  const double half = 0.5;
  const double zero = 0;
  Lapack()->dsyr2k("U", a.transposed ? "N" : "T", FortranInt(a.rows), FortranInt(a.cols), &half,
                   a.data, FortranInt(a.stride), b.data, FortranInt(b.stride), &zero, c.data(),
                   stride_of<double>(c));
}

Vector center_rows(MatrixSpan rows) {
  const Vector first = rows.row(0);
  Vector offset = Vector::Zero(rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) offset += rows.row(i) -= first;
  offset /= rows.rows();
  rows.rowwise() -= offset;
  return first + offset;
}

void mirror_lower(MatrixSpan c) { mirror<double>(c); }
void mirror_lower(Target<float> c) { mirror<float>(c); }

Matrix product(Operand<double> a, Operand<double> b) {
  Matrix c = allocate(a.rows, b.cols);
  multiply(a, b, c);
  return c;
}

Matrix gram(Operand<double> a) {
  Matrix c = allocate(a.rows, a.rows);
  add_gram(a, c, 1, 0);
  mirror_lower(c);
  return c;
}

Matrix squared_distances(const MatrixView& a, const MatrixView& b, const Vector& signs) {
  if (a.rows() == 0 || b.rows() == 0) return allocate(a.rows(), b.rows());
  // ‖a‖² + ‖b‖² − 2⟨a, b⟩ cancels unless the origin lies among the points.
  Vector origin = Vector::Zero(b.cols());
  for (Index j = 0; j < b.rows(); ++j) origin += b.row(j) / b.rows();
  const Vector sign = signs.size() == 0 ? Vector::Ones(a.cols()) : signs;
  const Matrix left = (a.rowwise() - origin) * sign.asDiagonal();
  const Matrix right = b.rowwise() - origin;
  Vector right_norms(b.rows());
  for (Index j = 0; j < b.rows(); ++j) right_norms[j] = right.row(j).cwiseAbs2().dot(sign);
  const double floor = (sign.array() > 0).all() ? 0 : -HUGE_VAL;

  Matrix distances = product(left, right.transpose());
  parallel_for(a.rows(), grain_for(4.0 * b.rows()), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const double norm = left.row(i).cwiseAbs2().dot(sign);
      distances.row(i) = (norm + right_norms.array() - 2 * distances.row(i).array()).max(floor);
      // Near neighbours have lost most of their digits, so they are measured directly.
      if (floor < 0 || distances.row(i).minCoeff() > 1e-5 * norm) continue;
      for (Index j = 0; j < b.rows(); ++j) {
        if (distances(i, j) <= 1e-5 * norm) distances(i, j) = (a.row(i) - b.row(j)).squaredNorm();
      }
    }
  });
  return distances;
}

}  // namespace riemetric
