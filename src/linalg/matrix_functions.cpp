#include "riemetric/linalg/matrix_functions.hpp"

#include <limits>
#include <memory>

#include "core/dispatch.hpp"
#include "linalg/kernels/batch_kernels.hpp"
#include "linalg/symmetry.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/outer_sum.hpp"

namespace riemetric {
namespace {

Matrix lapack_log(const MatrixView& a, Index i) {
  if (!a.allFinite()) fail("logm: matrix ", i, " contains NaN or infinity; remove those values");
  if ((a - a.transpose()).cwiseAbs().maxCoeff() > kSymmetryTolerance * a.cwiseAbs().maxCoeff()) {
    fail("logm: matrix ", i, " is not symmetric; use (A + Aᵀ)/2 if that is what you mean");
  }
  const auto [values, vectors] = symmetric_eigen(0.5 * a + 0.5 * a.transpose());
  if (values[0] <= a.rows() * std::numeric_limits<double>::epsilon() * values.maxCoeff()) {
    fail("logm: matrix ", i, " is not positive definite; add a ridge or use shrinkage");
  }
  return weighted_outer_sum(vectors, values.array().log().matrix());
}

}  // namespace

MatrixBatch logm(BatchView matrices) {
  const Index n = matrices.rows;
  if (n != matrices.cols || n == 0) {
    fail("logm: matrices must be square and not empty, but are ", n, "×", matrices.cols);
  }
  MatrixBatch result(matrices.count, n, n);
  const Index grain = kMostLanes * grain_for(kMostLanes * (n + 20.0) * n * n);
  parallel_for(matrices.count, grain, [&](Index begin, Index end) {
    const auto done = std::make_unique<bool[]>(end - begin);
    const SymmetricBatchJob job{matrices[begin].data(), result[begin].data(), done.get(),
                                end - begin, static_cast<int>(n)};
    if (n <= 128) dispatch([&](auto set) { log_kernel<set>(job); });
    for (Index i = begin; i < end; ++i) {
      if (!done[i - begin]) result[i] = lapack_log(matrices[i], i);
    }
  });
  return result;
}

}  // namespace riemetric
