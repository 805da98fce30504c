#include "linalg/kernels/batch_kernels.hpp"

#include "linalg/kernels/lane_eigen.hpp"
#include "linalg/kernels/lane_log.hpp"
#include "linalg/kernels/lane_transfer.hpp"
#include "linalg/kernels/tridiagonal_log.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

/// Runs function(a, result), which returns the lanes that succeeded, over the batch.
template <class Function>
void map_batch(const SymmetricBatchJob& job, const Function& function) {
  const std::ptrdiff_t n = job.order;
  const Buffer matrix(triangle(n));
  const Buffer result(triangle(n));
  for (std::ptrdiff_t first = 0; first < job.count; first += kLanes) {
    Mask done = load_symmetric({job.input, n * n, first, job.count}, n, matrix);
    done &= function(matrix, result);
    store_symmetric(result, n, {job.output, n * n, first, job.count});
    store_flags(done, {job.done, 1, first, job.count});
  }
}

}  // namespace
}  // namespace RIEMETRIC_SET

using namespace RIEMETRIC_SET;

template <InstructionSet>
void log_kernel(const SymmetricBatchJob& job) {
  map_batch(job, LaneLog(job.order, kFullLogTables));
}

template <InstructionSet>
void symmetry_kernel(const SymmetricBatchJob& job) {
  const std::ptrdiff_t n = job.order;
  const Buffer matrix(triangle(n));
  for (std::ptrdiff_t first = 0; first < job.count; first += kLanes) {
    store_flags(load_symmetric({job.input, n * n, first, job.count}, n, matrix),
                {job.done, 1, first, job.count});
  }
}

template <InstructionSet>
bool tridiagonal_log_kernel(const double* diagonal, const double* below, int order,
                            double* result) {
  const std::ptrdiff_t n = order;
  const Buffer work((Tridiagonal::kVectors + 2 * kMostPoles) * n);
  const Tridiagonal t(work, n);
  for (int i = 0; i < n; ++i) t.diagonal[i] = splat(diagonal[i]);
  for (int i = 0; i + 1 < n; ++i) t.below[i] = splat(below[i]);
  LanePoles poles;
  if (!any(choose_poles(spectral_bounds(t, order), kFullLogTables, poles))) return false;
  // The lanes hold one matrix, so they share out its poles.
  const int count = poles.count;
  poles.count = (vectors_for(count) + kPoleBlock - 1) / kPoleBlock * kPoleBlock;
  for (int k = 0; k < poles.count * kLanes; ++k) {
    poles.shift[k / kLanes][k % kLanes] = k < count ? poles.shift[k][0] : 1;
    poles.weight[k / kLanes][k % kLanes] = k < count ? poles.weight[k][0] : 0;
  }
  poles.constant /= kLanes;
  const Buffer f(triangle(n));
  sum_resolvents(t, order, poles, f, work + Tridiagonal::kVectors * n);
  for (std::ptrdiff_t i = 0; i < n; ++i) {
    for (std::ptrdiff_t j = 0; j <= i; ++j) result[i * n + j] = sum(f[triangle(i) + j]);
  }
  return true;
}

template <InstructionSet>
void spectral_kernel(const SymmetricBatchJob& job, SpectralMap map) {
  const LaneEigen eigen(job.order);
  map_batch(job, [&](Vec* a, Vec* result) { return eigen.apply(map, a, result); });
}

template <InstructionSet>
void eigen_kernel(const SymmetricBatchJob& job, double* values) {
  const std::ptrdiff_t n = job.order;
  const LaneEigen eigen(job.order);
  const Buffer matrix(triangle(n));
  const Buffer vectors(n * n);
  for (std::ptrdiff_t first = 0; first < job.count; first += kLanes) {
    Mask done = load_symmetric({job.input, n * n, first, job.count}, n, matrix);
    done &= eigen.decompose(matrix, job.output != nullptr);
    if (job.output != nullptr) {
      eigen.write_vectors(matrix, vectors);
      const LaneGroup<double> vector_targets(job.output, n * n, first, job.count);
      for (std::ptrdiff_t k = 0; k < n * n; ++k) vector_targets.set(k, vectors[k]);
    }
    const LaneGroup<double> value_targets(values, n, first, job.count);
    for (std::ptrdiff_t k = 0; k < n; ++k) value_targets.set(k, eigen.values()[k]);
    store_flags(done, {job.done, 1, first, job.count});
  }
}

template void log_kernel<kSet>(const SymmetricBatchJob&);
template void symmetry_kernel<kSet>(const SymmetricBatchJob&);
template bool tridiagonal_log_kernel<kSet>(const double*, const double*, int, double*);
template void spectral_kernel<kSet>(const SymmetricBatchJob&, SpectralMap);
template void eigen_kernel<kSet>(const SymmetricBatchJob&, double*);

}  // namespace riemetric
