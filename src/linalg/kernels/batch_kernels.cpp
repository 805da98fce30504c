#include "linalg/kernels/batch_kernels.hpp"

#include "linalg/kernels/lane_log.hpp"
#include "linalg/kernels/lane_transfer.hpp"

namespace riemetric {

using namespace RIEMETRIC_SET;

template <InstructionSet>
void log_kernel(const SymmetricBatchJob& job) {
  const std::ptrdiff_t n = job.order;
  const LaneLog log(job.order, kFullLogTables);
  const Buffer matrix(triangle(n));
  const Buffer logarithm(triangle(n));
  for (std::ptrdiff_t first = 0; first < job.count; first += kLanes) {
    Mask done = load_symmetric({job.input, n * n, first, job.count}, n, matrix);
    done &= log(matrix, logarithm);
    store_symmetric(logarithm, n, {job.output, n * n, first, job.count});
    store_flags(done, {job.done, 1, first, job.count});
  }
}

template void log_kernel<kSet>(const SymmetricBatchJob&);

}  // namespace riemetric
