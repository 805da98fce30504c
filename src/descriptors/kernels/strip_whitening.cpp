#include "descriptors/kernels/strip_whitening.hpp"

#include "linalg/kernels/half_vector.hpp"
#include "linalg/kernels/lane_log.hpp"
#include "linalg/kernels/lane_transfer.hpp"
#include "linalg/kernels/lane_triangular.hpp"
#include "riemetric/descriptors/hierarchy_settings.hpp"

namespace riemetric {

/// The lanes hold the strips of one image, so a single image is as fast as one of many.
template <InstructionSet>
std::ptrdiff_t strip_whitening_kernel(const StripWhiteningJob& job) {
  using namespace RIEMETRIC_SET;
  const int n = job.order;
  const LaneMatrix whitener(n), whitened(n);
  const Buffer factor(padded_row(n + 4)), matrix(triangle(n)), logarithm(triangle(n));
  const LaneLog log(n, kRoughLogTables);
  __builtin_memset(factor, 0, padded_row(n + 4) * sizeof(Vec));
  for (int first = 0; first < job.count; first += kLanes) {
    const LaneGroup<const double> whiteners(job.whiteners, n * n, first, job.count);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j <= i; ++j) whitener[i][j] = whiteners.get(i * n + j);
    }
    for (std::ptrdiff_t row = 0; row < job.rows; ++row) {
      const LaneGroup<double> strips(job.strips + row * job.count * triangle(n), 1, first,
                                     job.count);
      Mask done = ~Mask{};
      for_each_upper(n, [&](std::ptrdiff_t k, std::ptrdiff_t i, std::ptrdiff_t j) {
        factor[padded_row(j) + i] = strips.get(k * job.count);
      });
      for (int i = 0; i < n; ++i) done &= factor[padded_row(i) + i] > 0;
      multiply_by_factor(whitener[0], whitener.stride(), true, factor, n, whitened);
      outer_product(whitened, true, n, matrix);
      if (any(~(done & log(matrix, logarithm)))) return row;
      remove_trace(logarithm, n);
      half_vectorize(logarithm, n, splat(1), splat(kOffDiagonalWeight), matrix, 1);
      for (int k = 0; k < triangle(n); ++k) strips.set(k * job.count, matrix[k]);
    }
  }
  return -1;
}

template std::ptrdiff_t strip_whitening_kernel<RIEMETRIC_SET::kSet>(const StripWhiteningJob&);

}  // namespace riemetric
