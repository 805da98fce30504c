// LAPACK sees the transpose of a row-major matrix, so its "U" is our lower triangle.
#include "riemetric/linalg/decompositions.hpp"

#include <algorithm>
#include <vector>

#include "core/lapack.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {
namespace {

void require_success(int info, const char* routine) {
  if (info != 0) {
    fail("LAPACK's ", routine, " failed with code ", info,
         "; check the input for extreme values and rescale it");
  }
}

constexpr int kWorkspaceQuery = -1;

SingularSystem gesdd(Matrix a, bool with_vectors) {
  const Index rank = std::min(a.rows(), a.cols());
  const Index kept = with_vectors ? rank : 0;
  SingularSystem system{Vector(rank), Matrix(a.rows(), kept), Matrix(kept, a.cols())};
  if (rank == 0) return system;
  const Lapack lapack(rank);
  std::vector<int> integers(8 * rank);
  const auto call = [&](double* work, const int* size) {
    int info = 0;
    lapack->dgesdd(with_vectors ? "S" : "N", FortranInt(a.cols()), FortranInt(a.rows()), a.data(),
                   FortranInt(a.cols()), system.values.data(), system.right.data(),
                   FortranInt(a.cols()), system.left.data(), FortranInt(rank), work, size,
                   integers.data(), &info);
    require_success(info, "dgesdd");
  };
  double size = 0;
  call(&size, &kWorkspaceQuery);
  Matrix work = allocate(1, static_cast<Index>(size));
  call(work.data(), FortranInt(work.size()));
  system.left.transposeInPlace();
  return system;
}

}  // namespace

Eigensystem symmetric_eigen(Matrix a) {
  const FortranInt n(a.rows());
  Vector values(a.rows());
  if (a.size() == 0) return {};
  const Lapack lapack(a.rows());
  const auto call = [&](double* work, const int* size, int* integers, const int* integer_size) {
    int info = 0;
    lapack->dsyevd("V", "U", n, a.data(), n, values.data(), work, size, integers, integer_size,
                   &info);
    require_success(info, "dsyevd");
  };
  double size = 0;
  int integer_size = 0;
  call(&size, &kWorkspaceQuery, &integer_size, &kWorkspaceQuery);
  // The reported size leaves the back-transformation too little room to run blocked.
  constexpr Index kBlockRoom = 64;
  Matrix work = allocate(1, static_cast<Index>(size) + kBlockRoom * (a.rows() + kBlockRoom + 1));
  std::vector<int> integers(integer_size);
  call(work.data(), FortranInt(work.size()), integers.data(), &integer_size);
  return {std::move(values), std::move(a)};
}

Eigensystem generalized_eigen(Matrix a, const Matrix& b_factor) {
  const FortranInt n(a.rows());
  int info = 0;
  Lapack(a.rows())->dsygst(FortranInt(1), "U", n, a.data(), n, b_factor.data(), n, &info);
  require_success(info, "dsygst");
  Eigensystem system = symmetric_eigen(std::move(a));
  solve_lower(b_factor, Solve::right, system.vectors);
  return system;
}

std::optional<Matrix> cholesky(Matrix a) {
  const FortranInt n(a.rows());
  int info = 0;
  if (a.size() > 0) Lapack(a.rows())->dpotrf("U", n, a.data(), n, &info);
  if (info != 0 || !a.diagonal().allFinite()) return std::nullopt;
  a.triangularView<Eigen::StrictlyUpper>().setZero();
  return a;
}

PivotedCholesky pivoted_cholesky(Matrix a, double tolerance) {
  const FortranInt n(a.rows());
  const double threshold = tolerance * a.diagonal().maxCoeff();
  std::vector<int> pivots(a.rows());
  Vector work(2 * a.rows());
  int rank = 0;
  int info = 0;
  Lapack(a.rows())->dpstrf("U", n, a.data(), n, pivots.data(), &rank, &threshold, work.data(),
                           &info);
  require_success(std::min(info, 0), "dpstrf");  // 1 reports a rank below the order.
  PivotedCholesky result{a.leftCols(rank).triangularView<Eigen::Lower>(), {}};
  for (const int pivot : pivots) result.pivots.push_back(pivot - 1);
  return result;
}

void solve_lower(const MatrixView& lower, Solve how, MatrixSpan b) {
  if (b.size() == 0) return;
  const bool left = how == Solve::left || how == Solve::left_transposed;
  const bool transposed = how == Solve::left_transposed || how == Solve::right_transposed;
  const Index systems = left ? b.cols() : b.rows();
  const Index share = (systems + available_threads() - 1) / available_threads();
  const Index grain = std::max(share, grain_for(0.25 * lower.size()));
  parallel_for(systems, grain, [&](Index begin, Index end) {
    auto part =
        left ? b.block(0, begin, b.rows(), end - begin) : b.block(begin, 0, end - begin, b.cols());
    const double one = 1;
    Lapack()->dtrsm(left ? "R" : "L", "U", transposed ? "T" : "N", "N", FortranInt(part.cols()),
                    FortranInt(part.rows()), &one, lower.data(), FortranInt(lower.outerStride()),
                    part.data(), FortranInt(b.outerStride()));
  });
}

Matrix cholesky_solve(const Matrix& factor, Matrix b) {
  solve_lower(factor, Solve::left, b);
  solve_lower(factor, Solve::left_transposed, b);
  return b;
}

SingularSystem svd(Matrix a) { return gesdd(std::move(a), true); }

Vector singular_values(Matrix a) { return gesdd(std::move(a), false).values; }

}  // namespace riemetric
