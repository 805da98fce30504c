#include "linalg/kernels/batch_kernels.hpp"

#include "linalg/kernels/grading.hpp"
#include "linalg/kernels/lane_eigen.hpp"
#include "linalg/kernels/lane_log.hpp"
#include "linalg/kernels/lane_transfer.hpp"
#include "linalg/kernels/symmetry.hpp"
#include "linalg/kernels/tridiagonal_exp.hpp"
#include "linalg/kernels/tridiagonal_log.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

/// Runs function(a, result), which returns the lanes that succeeded, over the batch.
template <class Function>
void map_batch(const SymmetricBatchJob& job, const Function& function, bool sorts_graded = false) {
  const std::ptrdiff_t n = job.order;
  const Buffer matrix(triangle(n));
  const Buffer result(triangle(n));
  GradedOrder order(job.order);
  for (std::ptrdiff_t first = 0; first < job.count; first += kLanes) {
    const LaneGroup<const double> input(job.input, n * n, first, job.count);
    const LaneGroup<double> output(job.output, n * n, first, job.count);
    Mask done = load_symmetric(input, n, matrix);
    const bool is_sorted = sorts_graded && order.sort(input, matrix);
    done &= function(matrix, result);
    is_sorted ? order.store(result, output) : store_symmetric(result, n, output);
    store_flags(done, {job.done, 1, first, job.count});
  }
}

class LaneExp {
 public:
  explicit LaneExp(int order)
      : n_(order), work_(Tridiagonal::kVectors * order), spare_(triangle(order)) {}

  Mask operator()(Vec* a, Vec* result) const {
    const Tridiagonal t(work_, n_);
    tridiagonalize(a, n_, t);
    const Mask done = tridiagonal_exp(t, n_, result, spare_).done;
    transform_back(result, a, n_, t);
    return done;
  }

 private:
  int n_;
  Buffer work_;
  Buffer spare_;
};

/// Aᵖ = exp(p log A). Past an order of about 80, this costs less than accumulating eigenvectors.
void power_through_logarithm(const SymmetricBatchJob& job, double exponent) {
  const LaneLog log(job.order, kFullLogTables);
  const LaneExp exp(job.order);
  map_batch(job, [&](Vec* a, Vec* result) {
    Mask done = is_ungraded(a, job.order);
    done &= log(a, result);
    for (std::ptrdiff_t k = 0; k < triangle(job.order); ++k) a[k] = exponent * result[k];
    return done & exp(a, result);
  });
}

/// When the lanes all hold one matrix, they share out its poles: log T is the sum of F's lanes.
Mask log_across_lanes(const Tridiagonal& t, int n, Vec* f, Vec* work) {
  LanePoles poles;
  const Mask covered = choose_poles(spectral_bounds(t, n), kFullLogTables, poles);
  const int count = poles.count;
  poles.count = (vectors_for(count) + kPoleBlock - 1) / kPoleBlock * kPoleBlock;
  for (int k = 0; k < poles.count * kLanes; ++k) {
    poles.shift[k / kLanes][k % kLanes] = k < count ? poles.shift[k][0] : 1;
    poles.weight[k / kLanes][k % kLanes] = k < count ? poles.weight[k][0] : 0;
  }
  poles.constant /= kLanes;
  sum_resolvents(t, n, poles, f, work);
  return covered;
}

}  // namespace
}  // namespace RIEMETRIC_SET

using namespace RIEMETRIC_SET;

template <InstructionSet>
void log_kernel(const SymmetricBatchJob& job) {
  const LaneLog log(job.order, kFullLogTables);
  map_batch(job, log, true);
}

template <InstructionSet>
void symmetry_kernel(const SymmetricBatchJob& job) {
  const std::ptrdiff_t n = job.order;
  if (n >= kLanes) {
    for (std::ptrdiff_t i = 0; i < job.count; ++i)
      job.done[i] = is_plainly_symmetric(job.input + i * n * n, n);
    return;
  }
  const Buffer matrix(triangle(n));
  for (std::ptrdiff_t first = 0; first < job.count; first += kLanes) {
    store_flags(load_symmetric({job.input, n * n, first, job.count}, n, matrix),
                {job.done, 1, first, job.count});
  }
}

template <InstructionSet>
void exp_kernel(const SymmetricBatchJob& job) {
  map_batch(job, LaneExp(job.order));
}

template <InstructionSet>
int tridiagonal_kernel(const TridiagonalJob& job) {
  const std::ptrdiff_t n = job.order;
  const Buffer work(Tridiagonal::kVectors * n);
  const Buffer spare(job.is_log ? 2 * kMostPoles * n : triangle(n));
  const Buffer f(triangle(n));
  const Tridiagonal t(work, n);
  for (int i = 0; i < n; ++i) t.diagonal[i] = splat(job.diagonal[i]);
  for (int i = 0; i + 1 < n; ++i) t.below[i] = splat(job.below[i]);
  const ExpOutcome outcome = job.is_log
                                 ? ExpOutcome{log_across_lanes(t, job.order, f, spare), job.order}
                                 : tridiagonal_exp(t, job.order, f, spare);
  if (!any(outcome.done)) return -1;
  for (std::ptrdiff_t i = 0; i < n; ++i) {
    const Vec* row = f + triangle(i);
    for (std::ptrdiff_t j = 0; j <= i; ++j)
      job.result[i * n + j] = job.is_log ? sum(row[j]) : row[j][0];
  }
  return outcome.reach;
}

template <InstructionSet>
void spectral_kernel(const SymmetricBatchJob& job, SpectralMap map) {
  if (map.kind == SpectralMap::Kind::power && job.order > 80)
    return power_through_logarithm(job, map.exponent);
  const LaneEigen eigen(job.order);
  map_batch(job, [&](Vec* a, Vec* result) {
    const Mask ungraded = is_ungraded(a, job.order);
    return ungraded & eigen.apply(map, a, result);
  });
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
template void exp_kernel<kSet>(const SymmetricBatchJob&);
template int tridiagonal_kernel<kSet>(const TridiagonalJob&);
template void spectral_kernel<kSet>(const SymmetricBatchJob&, SpectralMap);
template void eigen_kernel<kSet>(const SymmetricBatchJob&, double*);

}  // namespace riemetric
