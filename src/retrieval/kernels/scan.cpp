#include "retrieval/kernels/scan.hpp"

#include "core/simd.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

constexpr int kWords = 2 * kLanes;
using Floats = float __attribute__((vector_size(4 * kWords)));
using Words = std::int32_t __attribute__((vector_size(4 * kWords)));

template <class Wide, class Scalar>
RIEMETRIC_INLINE Wide load_as(const Scalar* source) {
  Wide v;
  __builtin_memcpy(&v, source, sizeof v);
  return v;
}

#ifdef __AVX512F__
bool has_dot_product() { return __builtin_cpu_supports("avx512vnni") != 0; }
#else
bool has_dot_product() { return false; }
#endif

/// Adds to each word the four products of its unsigned bytes in `query` and signed ones in `items`.
template <bool kHasDotProduct>
RIEMETRIC_INLINE Words add_products(Words sums, Words query, Words items) {
#if defined(__AVX512F__)
  if constexpr (kHasDotProduct) {
    // The compiler is not told of VNNI, which it could then use where the processor lacks it.
    asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(query), "v"(items));
    return sums;
  }
  const __m512i pairs = _mm512_maddubs_epi16(__m512i(query), __m512i(items));
  return sums + Words(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
#elif defined(__AVX2__) && !defined(RIEMETRIC_EMULATED_LANES)
  const __m256i pairs = _mm256_maddubs_epi16(__m256i(query), __m256i(items));
  return sums + Words(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
#else
  using Halves = std::int16_t __attribute__((vector_size(4 * kWords)));
  const auto q = Halves(query), x = Halves(items);
  const auto pairs = Words((q & 0xFF) * (x << 8 >> 8) + (q >> 8) * (x >> 8));
  return sums + (pairs << 16 >> 16) + (pairs >> 16);
#endif
}

/// A bit for each lane where a ≤ b.
RIEMETRIC_INLINE unsigned at_most(Floats a, Floats b) {
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#elif defined(__AVX2__) && !defined(RIEMETRIC_EMULATED_LANES)
  return _mm256_movemask_ps(Floats(a <= b));
#else
  const Words holds = a <= b;
  unsigned bits = 0;
  for (int lane = 0; lane < kWords && any(Mask(holds)); ++lane) bits |= (holds[lane] & 1U) << lane;
  return bits;
#endif
}

/// The vectors of items in a tile. With kMostQueries of them, the sums fill the registers.
constexpr int kWidth = kSet == InstructionSet::avx512 ? 4 : 2;
constexpr int kMostQueries = kSet == InstructionSet::avx512 ? 6 : 4;

/// The limit falls as items are admitted, so each is compared with it afresh.
[[gnu::noinline]] void admit_row(const ScanJob& job, int query, std::ptrdiff_t item,
                                 const float* lower) {
  const float& limit = job.query_terms[query].limit;
  for (int first = 0; first < kWidth * kWords; first += kWords) {
    for (unsigned hits = at_most(load_as<Floats>(lower + first), limit - Floats{}); hits != 0;
         hits &= hits - 1) {
      const int j = first + __builtin_ctz(hits);
      if (lower[j] <= limit) job.admit(job.context, query, item + j, lower[j]);
    }
  }
}

template <bool kHasDotProduct, int kQueries>
void scan_tile(const ScanJob& job, std::ptrdiff_t group, int column, int query) {
  const std::ptrdiff_t words = job.words;
  const std::int32_t* items = job.items + group * words * kGroup + column;
  const std::int32_t* queries = job.queries + query * words;
  const GroupTerms& terms = job.terms[group];
  // The next group comes from memory while the first queries work on this one.
  const std::ptrdiff_t ahead = query == 0 ? words * kGroup : 0;
  Words sums[kQueries][kWidth];
#pragma GCC unroll 4
  for (int c = 0; c < kWidth; ++c) {
    const Words start = load_as<Words>(terms.sums + column + c * kWords) * -job.query_bias;
#pragma GCC unroll 6
    for (int q = 0; q < kQueries; ++q) sums[q][c] = start;
  }
  for (std::ptrdiff_t k = 0; k < words; ++k, items += kGroup) {
    Words entries[kWidth];
#pragma GCC unroll 4
    for (int c = 0; c < kWidth; ++c) {
      entries[c] = load_as<Words>(items + c * kWords);
      if (c * kWords % 16 == 0) __builtin_prefetch(items + ahead + c * kWords, 0, 2);
    }
#pragma GCC unroll 6
    for (int q = 0; q < kQueries; ++q) {
      const Words four = queries[q * words + k] + Words{};
#pragma GCC unroll 4
      for (int c = 0; c < kWidth; ++c)
        sums[q][c] = add_products<kHasDotProduct>(sums[q][c], four, entries[c]);
    }
  }
  float lower[kQueries][kWidth * kWords];
  unsigned hit_queries = 0;
#pragma GCC unroll 6
  for (int q = 0; q < kQueries; ++q) {
    const QueryTerms own = job.query_terms[query + q];
    Floats least{};
#pragma GCC unroll 4
    for (int c = 0; c < kWidth; ++c) {
      const int at = column + c * kWords;
      const Floats product =
          __builtin_convertvector(sums[q][c], Floats) * load_as<Floats>(terms.steps + at);
      const Floats bound = load_as<Floats>(terms.norms + at) + own.factor * product -
                           own.error * load_as<Floats>(terms.errors + at);
      __builtin_memcpy(lower[q] + c * kWords, &bound, sizeof bound);
      least = c == 0 ? bound : (bound < least ? bound : least);
    }
    hit_queries |= (at_most(least, own.limit - Floats{}) != 0 ? 1U : 0U) << q;
  }
  for (; hit_queries != 0; hit_queries &= hit_queries - 1) {
    const int q = __builtin_ctz(hit_queries);
    admit_row(job, query + q, group * kGroup + column, lower[q]);
  }
}

/// The queries from `query` on, in tiles of kQueries and then of fewer.
template <bool kHasDotProduct, int kQueries>
void scan_queries(const ScanJob& job, std::ptrdiff_t group, int column, int query) {
  for (; query + kQueries <= job.query_count; query += kQueries)
    scan_tile<kHasDotProduct, kQueries>(job, group, column, query);
  if constexpr (kQueries > 1) {
    if (query < job.query_count)
      scan_queries<kHasDotProduct, kQueries - 1>(job, group, column, query);
  }
}

template <bool kHasDotProduct>
void scan(const ScanJob& job) {
  for (std::ptrdiff_t group = job.first_group; group < job.end_group; ++group) {
    for (int column = 0; column < kGroup; column += kWidth * kWords)
      scan_queries<kHasDotProduct, kMostQueries>(job, group, column, 0);
  }
}

template <class Wide>
RIEMETRIC_INLINE auto total(Wide v) {
  auto result = v[0];
  for (int lane = 1; lane < kWords; ++lane) result += v[lane];
  return result;
}

Rounded round_vector(const RoundingJob& job) {
  const std::ptrdiff_t d = job.dimension;
  __builtin_memcpy(job.work, job.vector, d * sizeof(float));
  __builtin_memset(job.work + d, 0, kWords * sizeof(float));
  Floats norms{}, squares{}, largest{};
  for (std::ptrdiff_t k = 0; k < d; k += kWords) {
    const Floats x = load_as<Floats>(job.work + k) - load_as<Floats>(job.centre + k);
    const Floats with_sign = x * load_as<Floats>(job.signs + k);
    const Floats square = x * x;
    norms += x * with_sign;
    squares += square;
    largest = square > largest ? square : largest;
    __builtin_memcpy(job.work + k, job.is_query ? &with_sign : &x, sizeof x);
  }
  float peak = 0;
  for (int lane = 0; lane < kWords; ++lane) peak = largest[lane] > peak ? largest[lane] : peak;
  Rounded result{0, total(norms), __builtin_sqrtf(total(squares)), 0, 0};
  if (!(result.length < 1e18F)) return result;
  // The floor keeps the step a normal number, and covers squares that underflow.
  result.step = (__builtin_sqrtf(peak) + 1e-18F) / job.levels;
  constexpr float kRounder = 0x1.8p23F;  // Adding this leaves a whole number in the low bits.
  using Bytes = std::uint8_t __attribute__((vector_size(kWords)));
  const float inverse = 1 / result.step;
  Floats residuals{};
  Words sums{};
  for (std::ptrdiff_t k = 0; k < d; k += kWords) {
    const Floats x = load_as<Floats>(job.work + k);
    const Words whole = Words(x * inverse + kRounder) - Words(kRounder - Floats{});
    const Floats residual = x - result.step * __builtin_convertvector(whole, Floats);
    residuals += residual * residual;
    sums += whole;
    const Bytes bytes = __builtin_convertvector(whole + job.bias, Bytes);
    std::int32_t words[kWords / 4];
    __builtin_memcpy(words, &bytes, sizeof bytes);
    for (int w = 0; w < kWords / 4 && k + 4 * w < d; ++w)
      job.words[(k / 4 + w) * job.stride] = words[w];
  }
  result.residual = __builtin_sqrtf(total(residuals));
  result.sum = total(sums);
  return result;
}

double exact_distance(const float* x, const double* y, const double* signs,
                      std::ptrdiff_t dimension) {
  using Narrow = float __attribute__((vector_size(4 * kLanes)));
  Vec sums{};
  std::ptrdiff_t k = 0;
  for (; k + kLanes <= dimension; k += kLanes) {
    const Vec gap = __builtin_convertvector(load_as<Narrow>(x + k), Vec) - load(y + k);
    sums += load(signs + k) * gap * gap;
  }
  double result = sum(sums);
  for (; k < dimension; ++k) result += signs[k] * (x[k] - y[k]) * (x[k] - y[k]);
  return result;
}

}  // namespace
}  // namespace RIEMETRIC_SET

template <InstructionSet>
Rounded rounding_kernel(const RoundingJob& job) {
  return RIEMETRIC_SET::round_vector(job);
}

template <InstructionSet>
void scan_kernel(const ScanJob& job) {
  constexpr bool kMayHaveIt = RIEMETRIC_SET::kSet == InstructionSet::avx512;
  job.query_bias == 128 ? RIEMETRIC_SET::scan<kMayHaveIt>(job) : RIEMETRIC_SET::scan<false>(job);
}

template <InstructionSet>
int query_bias_kernel() {
  return RIEMETRIC_SET::has_dot_product() ? 128 : 64;
}

template <InstructionSet>
double distance_kernel(const float* x, const double* y, const double* signs,
                       std::ptrdiff_t dimension) {
  return RIEMETRIC_SET::exact_distance(x, y, signs, dimension);
}

template Rounded rounding_kernel<RIEMETRIC_SET::kSet>(const RoundingJob&);
template void scan_kernel<RIEMETRIC_SET::kSet>(const ScanJob&);
template int query_bias_kernel<RIEMETRIC_SET::kSet>();
template double distance_kernel<RIEMETRIC_SET::kSet>(const float*, const double*, const double*,
                                                     std::ptrdiff_t);

}  // namespace riemetric
