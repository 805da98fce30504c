#include "retrieval/compact_vectors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <optional>

#include "core/dispatch.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/retrieval/search.hpp"

namespace riemetric {
namespace {

constexpr Index kPadding = 16;
constexpr Index kCacheLine = 64;
constexpr Index kRowsForCentre = 256;

}  // namespace

CompactVectors::CompactVectors(const float* vectors, Index count, const Vector& given_signs)
    : dimension(given_signs.size()),
      words((dimension + 3) / 4),
      // The kernels add in at least four lanes, and a few more roundings follow.
      slack(std::numeric_limits<float>::epsilon() * (dimension / 4.0F + 32)),
      centre(dimension + kPadding),
      signs(dimension + kPadding),
      terms((count + kGroup - 1) / kGroup),
      storage(allocate<std::int32_t>(1, std::ssize(terms) * words * kGroup + kCacheLine)),
      items(storage.data() + (-reinterpret_cast<std::uintptr_t>(storage.data()) % kCacheLine) / 4) {
  std::ranges::copy(given_signs, signs.begin());
  // Errors grow with the length of the vectors, which is least about their mean.
  const Index samples = std::min(count, kRowsForCentre);
  auto mean = Eigen::RowVectorXf::Map(centre.data(), dimension);
  for (Index i = 0; i < samples; ++i)
    mean += Eigen::RowVectorXf::Map(vectors + i * count / samples * dimension, dimension) / samples;
  parallel_for(std::ssize(terms), grain_for(4.0 * kGroup * dimension), [&](Index begin, Index end) {
    std::vector<float> work;
    std::fill(items + begin * words * kGroup, items + end * words * kGroup, 0);
    for (Index i = begin * kGroup; i < end * kGroup; ++i) {
      GroupTerms& group = terms[i / kGroup];
      const Index column = i % kGroup;
      group.norms[column] = HUGE_VALF;
      if (i >= count) continue;
      RoundingJob job = rounding(vectors + i * dimension, work);
      job.words = items + i / kGroup * words * kGroup + column;
      job.stride = kGroup;
      const Rounded rounded = dispatch([&](auto set) { return rounding_kernel<set>(job); });
      if (rounded.step == 0)
        fail("a stored vector holds NaN or infinity, or is longer than 1e18; index it again");
      group.errors[column] = error_of(rounded);
      group.norms[column] = rounded.norm - slack * group.errors[column] * group.errors[column];
      group.steps[column] = rounded.step;
      group.sums[column] = rounded.sum;
    }
  });
}

RoundingJob CompactVectors::rounding(const float* vector, std::vector<float>& work) const {
  work.resize(dimension + kPadding);
  // The products of a whole vector must add up within 32 bits, even with a query's bias.
  const double most = std::floor(0x1p31 / 255 / (4 * words));
  if (most < 1) fail("vectors of ", dimension, " entries are above the limit of 8 million");
  return {.vector = vector,
          .centre = centre.data(),
          .signs = signs.data(),
          .dimension = dimension,
          .levels = static_cast<int>(std::min(most, 127.0)),
          .work = work.data()};
}

float CompactVectors::error_of(const Rounded& rounded) const {
  // Squares under 10⁻³⁸ are lost in float32, and so are the entries whose squares they are.
  const double lost = 2e-19 * std::sqrt(dimension);
  const double length = rounded.length * (1.0 + slack) + lost;
  const double residual = rounded.residual * (1.0 + slack) + 1e-6 * length + lost;
  const double whole = length + residual, scaled = residual / kTypicalResidual;
  return static_cast<float>(std::sqrt(whole * whole + scaled * scaled));
}

struct SearchBlock::Cache {
  Vector signs;
  std::mutex mutex;
  std::optional<CompactVectors> compact;
};

SearchBlock::SearchBlock(const float* vectors, Index count, Vector signs, VectorFrame frame)
    : vectors_(vectors),
      count_(count),
      frame_(std::move(frame)),
      cache_(std::make_shared<Cache>()) {
  cache_->signs = std::move(signs);
}

const CompactVectors& SearchBlock::compact() const {
  const std::scoped_lock lock(cache_->mutex);
  return cache_->compact ? *cache_->compact
                         : cache_->compact.emplace(vectors_, count_, cache_->signs);
}

}  // namespace riemetric
