#include "linalg/kernels/lane_log.hpp"

#include "linalg/kernels/tridiagonal_log.hpp"

namespace riemetric::RIEMETRIC_SET {
namespace {

/// kOrder is the order where it is known when compiling, which unrolls every loop, or else 0.
/// With `norm`, only the squared norm is found, which is the same in the tridiagonal basis.
template <int kOrder>
Mask log_of_order(int order, const LogTables& tables, Vec* __restrict a, Vec* __restrict logarithm,
                  Vec* __restrict work, Vec* norm) {
  const int n = kOrder > 0 ? kOrder : order;
  const Tridiagonal t(work, n);
  tridiagonalize(a, n, t);
  LanePoles poles;
  const Mask covered = choose_poles(spectral_bounds(t, n), tables, poles);
  Mask precise{};
  if (norm != nullptr) {
    *norm = squared_norm_from_traces(t, n, poles);
    precise = *norm > splat(1e-4 * n) * poles.constant * poles.constant;
    if (!any(covered & ~precise)) return covered;
  }
  sum_resolvents(t, n, poles, logarithm, work + Tridiagonal::kVectors * n);
  if (norm != nullptr) {
    *norm = precise ? *norm : squared_frobenius(logarithm, n);
  } else {
    transform_back(logarithm, a, n, t);
  }
  return covered;
}

auto for_order(int order) {
  static constexpr decltype(&log_of_order<0>) kUnrolled[] = {
      log_of_order<1>, log_of_order<2>, log_of_order<3>, log_of_order<4>, log_of_order<5>,
      log_of_order<6>, log_of_order<7>, log_of_order<8>, log_of_order<9>};
  return order <= 9 ? kUnrolled[order - 1] : log_of_order<0>;
}

}  // namespace

LaneLog::LaneLog(int order, const LogTables& tables)
    : order_(order), tables_(tables), work_((Tridiagonal::kVectors + 2 * kMostPoles) * order) {}

Mask LaneLog::operator()(Vec* a, Vec* logarithm) const {
  return for_order(order_)(order_, tables_, a, logarithm, work_, nullptr);
}

Mask LaneLog::squared_norm(Vec* a, Vec* spare, Vec& result) const {
  return for_order(order_)(order_, tables_, a, spare, work_, &result);
}

}  // namespace riemetric::RIEMETRIC_SET
