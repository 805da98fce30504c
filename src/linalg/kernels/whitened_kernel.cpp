#include "linalg/kernels/factor_kernels.hpp"
#include "linalg/kernels/householder.hpp"
#include "linalg/kernels/lane_log.hpp"
#include "linalg/kernels/lane_transfer.hpp"
#include "linalg/kernels/lane_triangular.hpp"
#include "linalg/upper_triangle.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

class Whitening {
 public:
  explicit Whitening(const WhitenedJob& job)
      : job_(job),
        n_(job.factors.order),
        g_(n_),
        inverse_(job.whitener == nullptr ? n_ : 0),
        log_(n_, kWhitenedLogTables),
        matrix_(triangle(n_)),
        logarithm_(triangle(n_)),
        sum_(job.result == Whitened::log_sum ? triangle(n_) : 0) {}

  void run() {
    const bool sums = job_.result == Whitened::log_sum;
    if (sums) __builtin_memset(sum_, 0, triangle(n_) * sizeof(Vec));
    for (std::ptrdiff_t first = 0; first < job_.factors.count; first += kLanes) {
      whiten(first / kLanes * padded_row(n_));
      store_flags(measure(first), {job_.done, 1, first, job_.factors.count});
    }
    for (std::ptrdiff_t i = 0; sums && i < n_; ++i) {
      for (std::ptrdiff_t j = 0; j <= i; ++j) job_.sum[i * n_ + j] += sum(sum_[triangle(i) + j]);
    }
  }

 private:
  void whiten(std::ptrdiff_t offset) {
    const Vec* l = reinterpret_cast<const Vec*>(job_.factors.data) + offset;
    if (job_.whitener != nullptr) {
      multiply_by_factor(job_.whitener, (n_ + 3) / 4 * 4, job_.whitener_is_lower, l, n_, g_);
    } else {
      invert_factor(reinterpret_cast<const Vec*>(job_.partners) + offset, n_, inverse_);
      multiply_by_factor(inverse_[0], inverse_.stride(), true, l, n_, g_);
    }
  }

  Mask measure(std::ptrdiff_t first) {
    const std::ptrdiff_t count = job_.factors.count;
    const LaneGroup<double> values(
        job_.values, job_.result == Whitened::log_vector ? triangle(n_) : 1, first, count);
    if (job_.result == Whitened::squared_norm) {
      Vec total{};
      for (int i = 0; i < n_; ++i) total += dot(g_[i], g_[i], job_.whitener_is_lower ? i + 1 : n_);
      values.set(0, total);
      return ~Mask{};
    }
    outer_product(g_, job_.whitener_is_lower, n_, matrix_);
    if (job_.result == Whitened::log_norm) {
      Vec norm{};
      const Mask done = log_.squared_norm(matrix_, logarithm_, norm);
      values.set(0, norm);
      return done;
    }
    const Mask done = log_(matrix_, logarithm_);
    if (job_.result == Whitened::log_vector) {
      for_each_upper(n_, [&](std::ptrdiff_t k, std::ptrdiff_t i, std::ptrdiff_t j) {
        values.set(k, logarithm_[triangle(j) + i] * (i == j ? 1 : job_.off_diagonal));
      });
      return done;
    }
    values.set(0, squared_frobenius(logarithm_, n_));
    Vec weight{};
    for (int lane = 0; lane < kLanes && first + lane < count; ++lane)
      weight[lane] = job_.weights[first + lane];
    for (std::ptrdiff_t k = 0; k < triangle(n_); ++k)
      sum_[k] += weight * (done ? logarithm_[k] : Vec{});
    return done;
  }

  const WhitenedJob& job_;
  int n_;
  LaneMatrix g_;
  LaneMatrix inverse_;
  LaneLog log_;
  Buffer matrix_;
  Buffer logarithm_;
  Buffer sum_;
};

}  // namespace
}  // namespace RIEMETRIC_SET

template <InstructionSet>
void whitened_kernel(const WhitenedJob& job) {
  RIEMETRIC_SET::Whitening(job).run();
}

template void whitened_kernel<RIEMETRIC_SET::kSet>(const WhitenedJob&);

}  // namespace riemetric
