#include "descriptors/kernels/scatter.hpp"

#include "linalg/kernels/row_gram.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

/// Averaging differences from the first sample makes a constant channel exactly zero.
double mean_of(const double* x, std::ptrdiff_t times) {
  Vec sums[4] = {};
  std::ptrdiff_t t = 0;
  for (; t + 4 * kLanes <= times; t += 4 * kLanes) {
    for (int k = 0; k < 4; ++k) sums[k] += load(x + t + k * kLanes) - x[0];
  }
  double total = sum(sums[0] + sums[1] + sums[2] + sums[3]);
  for (; t < times; ++t) total += x[t] - x[0];
  return x[0] + total / times;
}

}  // namespace
}  // namespace RIEMETRIC_SET

using namespace RIEMETRIC_SET;

template <InstructionSet>
double scatter_kernel(const double* signal, int channels, std::ptrdiff_t times, double* scatter) {
  constexpr int kBlock = 320;
  constexpr std::ptrdiff_t kStride = kBlock / kLanes + 1;
  const std::ptrdiff_t n = channels;
  const Buffer rows((n + 1) * kStride);
  const Scratch memory(sizeof(double) * n * (n + 1));
  auto* means = static_cast<double*>(memory.data());
  double* part = means + n;
  for (std::ptrdiff_t i = 0; i < n; ++i) means[i] = mean_of(signal + i * times, times);

  Vec fourth_powers{};
  Vec* norms = rows + n * kStride;
  for (std::ptrdiff_t first = 0; first < times; first += kBlock) {
    const int length = times - first < kBlock ? times - first : kBlock;
    const int whole = length / kLanes;
    for (int t = 0; t <= whole; ++t) norms[t] = Vec{};
    for (std::ptrdiff_t i = 0; i < n; ++i) {
      const double* x = signal + i * times + first;
      Vec* row = rows + i * kStride;
      for (int t = 0; t < whole; ++t) row[t] = load(x + t * kLanes) - means[i];
      row[whole] = Vec{};
      for (int t = whole * kLanes; t < length; ++t) row[whole][t % kLanes] = x[t] - means[i];
      for (int t = 0; t <= whole; ++t) norms[t] += row[t] * row[t];
    }
    for (int t = 0; t <= whole; ++t) fourth_powers += norms[t] * norms[t];
    row_gram(rows, kStride, channels, vectors_for(length), first == 0 ? scatter : part);
    for (std::ptrdiff_t i = 0; first > 0 && i < n; ++i) {
      for (std::ptrdiff_t j = 0; j <= i; ++j) scatter[i * n + j] += part[i * n + j];
    }
  }
  return sum(fourth_powers);
}

template double scatter_kernel<kSet>(const double*, int, std::ptrdiff_t, double*);

}  // namespace riemetric
