#include "retrieval/kernels/scan.hpp"

#include "core/simd.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

constexpr int kFloatLanes = 2 * kLanes;
using Floats = float __attribute__((vector_size(4 * kFloatLanes)));

RIEMETRIC_INLINE Floats load_floats(const float* source) {
  Floats v;
  __builtin_memcpy(&v, source, sizeof v);
  return v;
}

[[gnu::noinline]] void measure(const ScanJob& job, int query, std::ptrdiff_t item) {
  using Narrow = float __attribute__((vector_size(4 * kLanes)));
  const float* x = job.items + item * job.dimension;
  const double* y = job.exact_queries + query * job.dimension;
  Vec sums{};
  std::ptrdiff_t k = 0;
  for (; k + kLanes <= job.dimension; k += kLanes) {
    Narrow narrow;
    __builtin_memcpy(&narrow, x + k, sizeof narrow);
    const Vec gap = __builtin_convertvector(narrow, Vec) - load(y + k);
    sums += load(job.signs + k) * gap * gap;
  }
  double total = sum(sums);
  for (; k < job.dimension; ++k) total += job.signs[k] * (x[k] - y[k]) * (x[k] - y[k]);
  job.admit(job.context, query, item, total);
}

/// kHeight items against kWidth vectors of queries, with the sums in registers.
template <int kHeight, int kWidth>
void scan_tile(const ScanJob& job, std::ptrdiff_t item, int query) {
  const std::ptrdiff_t d = job.dimension;
  const float* rows = job.items + item * d;
  const float* panel = job.queries + query;
  Floats sums[kHeight][kWidth];
  for (int r = 0; r < kHeight; ++r) {
    for (int c = 0; c < kWidth; ++c) sums[r][c] = job.norms[item + r] - Floats{};
  }
  for (std::ptrdiff_t k = 0; k < d; ++k) {
    Floats queries[kWidth];
    for (int c = 0; c < kWidth; ++c) queries[c] = load_floats(panel + k * kPanel + c * kFloatLanes);
    __builtin_prefetch(rows + kHeight * (d + k));
    for (int r = 0; r < kHeight; ++r) {
      for (int c = 0; c < kWidth; ++c) sums[r][c] += rows[r * d + k] * queries[c];
    }
  }
  Mask hits{};
  float scores[kHeight][kWidth * kFloatLanes];
  for (int r = 0; r < kHeight; ++r) {
    for (int c = 0; c < kWidth; ++c) {
      hits |=
          __builtin_bit_cast(Mask, sums[r][c] <= load_floats(job.limits + query + c * kFloatLanes));
      __builtin_memcpy(scores[r] + c * kFloatLanes, &sums[r][c], sizeof(Floats));
    }
  }
  if (!any(hits)) return;
  for (int r = 0; r < kHeight; ++r) {
    for (int j = 0; j < kWidth * kFloatLanes && query + j < job.query_count; ++j) {
      if (scores[r][j] <= job.limits[query + j]) measure(job, query + j, item + r);
    }
  }
}

template <int kWidth>
void scan_columns(const ScanJob& job, int query) {
  constexpr int kHeight = 6;
  std::ptrdiff_t item = 0;
  for (; item + kHeight <= job.item_count; item += kHeight)
    scan_tile<kHeight, kWidth>(job, item, query);
  for (; item < job.item_count; ++item) scan_tile<1, kWidth>(job, item, query);
}

void scan_panel(const ScanJob& job) {
  // Six rows of this many vectors fill the registers: 16 of them, or 32 with AVX-512.
  constexpr int kWidth = kSet == InstructionSet::avx512 ? 4 : 2;
  int query = 0;
  for (; job.query_count - query > (kWidth - 1) * kFloatLanes; query += kWidth * kFloatLanes)
    scan_columns<kWidth>(job, query);
  for (; query < job.query_count; query += kFloatLanes) scan_columns<1>(job, query);
}

RIEMETRIC_INLINE float sum_floats(Floats v) {
  using Four = float __attribute__((vector_size(16)));
  Four quarters[kFloatLanes / 4];
  __builtin_memcpy(quarters, &v, sizeof v);
  for (int part = 1; part < kFloatLanes / 4; ++part) quarters[0] += quarters[part];
  return (quarters[0][0] + quarters[0][2]) + (quarters[0][1] + quarters[0][3]);
}

void scan_rows(const ScanJob& job) {
  // Several streams draw more from memory than one does.
  constexpr int kStreams = 4;
  constexpr std::ptrdiff_t kPrefetchDistance = 256;
  const std::ptrdiff_t d = job.dimension;
  // A row's last vector runs on into the next rows, where the query's padding is zero.
  const std::ptrdiff_t spare = (kFloatLanes + d - 1) / d;
  const std::ptrdiff_t length = job.item_count > spare ? (job.item_count - spare) / kStreams : 0;
  for (std::ptrdiff_t step = 0; step < length; ++step) {
    for (int query = 0; query < job.query_count; ++query) {
      const float* values = job.queries + query * (d + kRowPadding);
      Floats sums[kStreams] = {};
      for (std::ptrdiff_t k = 0; k < d; k += kFloatLanes) {
        for (int s = 0; s < kStreams; ++s) {
          const float* entries = job.items + (s * length + step) * d + k;
          __builtin_prefetch(entries + kPrefetchDistance);
          sums[s] += load_floats(entries) * load_floats(values + k);
        }
      }
      for (int s = 0; s < kStreams; ++s) {
        const std::ptrdiff_t item = s * length + step;
        if (job.norms[item] + sum_floats(sums[s]) <= job.limits[query]) measure(job, query, item);
      }
    }
  }
  for (std::ptrdiff_t item = kStreams * length; item < job.item_count; ++item) {
    for (int query = 0; query < job.query_count; ++query) measure(job, query, item);
  }
}

}  // namespace
}  // namespace RIEMETRIC_SET

template <InstructionSet>
void scan_kernel(const ScanJob& job) {
  job.as_rows ? RIEMETRIC_SET::scan_rows(job) : RIEMETRIC_SET::scan_panel(job);
}

template void scan_kernel<RIEMETRIC_SET::kSet>(const ScanJob&);

}  // namespace riemetric
