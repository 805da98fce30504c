// The main calls through the C++ interface. The Python scripts beside this time the same work next
// to its peers.
#include <benchmark/benchmark.h>

#include <random>
#include <vector>

#include "riemetric/descriptors/gaussian_embedding.hpp"
#include "riemetric/descriptors/hierarchical_gaussian.hpp"
#include "riemetric/geometry/spd.hpp"
#include "riemetric/learning/rmml.hpp"
#include "riemetric/learning/xqda.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"
#include "riemetric/retrieval/rerank.hpp"
#include "riemetric/retrieval/search.hpp"

namespace riemetric {
namespace {

MatrixBatch wishart(Index count, Index order) {
  MatrixBatch batch(count, order, order);
  for (Index i = 0; i < count; ++i) batch[i] = gram(Matrix(Matrix::Random(order, 3 * order)));
  return batch;
}

std::vector<std::int64_t> labels(Index count, Index run, Index kinds) {
  std::vector<std::int64_t> result(count);
  for (Index i = 0; i < count; ++i) result[i] = i / run % kinds;
  return result;
}

/// Times `call`, and reports the seconds for each of its `items`.
template <class Call>
void time_each(benchmark::State& state, Index items, const Call& call) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(call());
  using benchmark::Counter;
  state.counters["each"] = Counter(items, Counter::kIsIterationInvariantRate | Counter::kInvert);
}

void logarithms(benchmark::State& state) {
  const MatrixBatch batch = wishart(256, state.range(0));
  time_each(state, batch.count(), [&] { return logm(batch); });
}

void gog(benchmark::State& state) {
  std::mt19937 generator(state.range(0));
  Image image{std::vector<std::uint8_t>(128 * 48 * 3), 128, 48, 3};
  for (std::uint8_t& value : image.pixels) value = generator() % 256;
  const std::vector<ImageView> images(state.range(0), image.view());
  time_each(state, state.range(0), [&] { return describe(images); });
}

void xqda(benchmark::State& state) {
  const Index count = state.range(0);
  const Matrix features = Matrix::Random(count, state.range(1)) / 50;
  time_each(state, 1,
            [&] { return fit_xqda(features, labels(count, 2, count), labels(count, 1, 2)); });
}

void riemann_mean(benchmark::State& state) {
  const MatrixBatch batch = wishart(256, state.range(0));
  time_each(state, batch.count(), [&] { return mean(batch); });
}

void riemann_distances(benchmark::State& state) {
  const MatrixBatch batch = wishart(64, state.range(0));
  time_each(state, 64 * 63 / 2, [&] { return pairwise_distance(batch); });
}

void rmml(benchmark::State& state) {
  const Index count = state.range(0);
  std::vector<Matrix> frames(count);
  std::vector<FrameSet> sets(count);
  for (Index i = 0; i < count; ++i) sets[i] = as_frame_set(frames[i] = Matrix::Random(41, 400));
  time_each(state, 1, [&] { return fit_rmml(embed_gaussians(sets), labels(count, 1, 8)); });
}

void search(benchmark::State& state) {
  const Table<float> items = Table<float>::Random(state.range(0), 171);
  const Matrix queries = Matrix::Random(state.range(1), 171);
  const Vector signs = Vector::Ones(171);
  const SearchBlock block(items.data(), items.rows(), signs);
  time_each(state, queries.rows(),
            [&] { return nearest_items(queries, std::array{&block}, signs, 10); });
}

void reranking(benchmark::State& state) {
  const Matrix pool = Matrix::Random(state.range(0), 171);
  time_each(state, 1, [&] { return rerank(pool.topRows(pool.rows() / 7), pool); });
}

BENCHMARK(search)->ArgsProduct({{1000, 1'000'000}, {1, 500}})->UseRealTime();
BENCHMARK(reranking)->Arg(300)->Arg(7000)->UseRealTime();
BENCHMARK(riemann_mean)->Arg(3)->Arg(22)->Arg(59)->UseRealTime();
BENCHMARK(riemann_distances)->Arg(3)->Arg(22)->Arg(59)->UseRealTime();
BENCHMARK(rmml)->Arg(40)->Arg(400)->UseRealTime();
BENCHMARK(logarithms)->Arg(3)->Arg(9)->Arg(22)->Arg(59)->Arg(128)->UseRealTime();
BENCHMARK(gog)->Arg(1)->Arg(100)->UseRealTime();
BENCHMARK(xqda)->Args({60, 500})->Args({632, 27622})->UseRealTime();

}  // namespace
}  // namespace riemetric
