#include "linalg/kernels/lane_log.hpp"

#include "linalg/kernels/tridiagonal_log.hpp"

namespace riemetric::RIEMETRIC_SET {
namespace {

/// kOrder is the order where it is known when compiling, which unrolls every loop, or else 0.
template <int kOrder>
Mask log_of_order(int order, const LogTables& tables, Vec* __restrict a, Vec* __restrict logarithm,
                  Vec* __restrict work, bool transform) {
  const int n = kOrder > 0 ? kOrder : order;
  const Tridiagonal t(work, n);
  tridiagonalize(a, n, t);
  LanePoles poles;
  const Mask covered = choose_poles(spectral_bounds(t, n), tables, poles);
  sum_resolvents(t, n, poles, logarithm, work + Tridiagonal::kVectors * n);
  if (transform) transform_back(logarithm, a, n, t);
  return covered;
}

constexpr decltype(&log_of_order<0>) kByOrder[] = {
    log_of_order<0>, log_of_order<1>, log_of_order<2>, log_of_order<3>, log_of_order<4>,
    log_of_order<5>, log_of_order<6>, log_of_order<7>, log_of_order<8>, log_of_order<9>};
constexpr int kLargestUnrolled = 9;

}  // namespace

LaneLog::LaneLog(int order, const LogTables& tables)
    : order_(order), tables_(tables), work_((Tridiagonal::kVectors + 2 * kMostPoles) * order) {}

Mask LaneLog::operator()(Vec* a, Vec* logarithm, bool transform) const {
  return kByOrder[order_ <= kLargestUnrolled ? order_ : 0](order_, tables_, a, logarithm, work_,
                                                           transform);
}

}  // namespace riemetric::RIEMETRIC_SET
