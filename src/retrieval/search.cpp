#include "riemetric/retrieval/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/dispatch.hpp"
#include "retrieval/kernels/scan.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/memory.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {
namespace {

using FloatRow = Eigen::Map<const Eigen::RowVectorXf>;
using Candidate = std::pair<double, Index>;

/// A float32 sum of d products is wrong by less than d·ε/2 times the sum of their sizes, which for
/// a norm or for norm − 2⟨x, y⟩ is at most 2‖x‖² + ‖y‖².
float lowered_norm(FloatRow x, const Eigen::RowVectorXf& signs, const char* what, Index row) {
  const float length = x.squaredNorm();
  if (!(length < 1e36F)) {
    fail(what, " ", row, " holds NaN or infinity, or is longer than 1e18; check the input");
  }
  const float slack = 2 * std::numeric_limits<float>::epsilon() * (x.size() + 4);
  return x.cwiseAbs2().dot(signs) - slack * (length + 1e-30F);
}

/// The best items so far of up to kPanel queries.
class Panel {
 public:
  Panel(const Table<float>& queries, Index first, const Vector& signs, Index k)
      : queries_(queries.middleRows(first, std::min<Index>(kPanel, queries.rows() - first))
                     .cast<double>()),
        signs_(signs),
        k_(k),
        best_(queries_.rows()) {
    const Eigen::RowVectorXf float_signs = signs.cast<float>();
    limits_.fill(-HUGE_VALF);
    for (Index j = 0; j < queries_.rows(); ++j) {
      const FloatRow query(queries.row(first + j).data(), queries.cols());
      norms_[j] = lowered_norm(query, float_signs, "query", first + j);
      limits_[j] = HUGE_VALF;
    }
    packed_ = (-2 * queries_ * signs.asDiagonal()).cast<float>();
    if (!as_rows()) packed_.transposeInPlace();
    const Index width = as_rows() ? packed_.cols() + kRowPadding : kPanel;
    packed_.conservativeResizeLike(Table<float>::Zero(packed_.rows(), width));
  }

  /// Scans the rows of a block from `begin` up to `end`. Its first item has the number `offset`.
  void scan(const SearchBlock& block, Index begin, Index end, Index offset) {
    first_item_ = offset + begin;
    const ScanJob job{
        .items = block.vectors + begin * signs_.size(),
        .norms = block.norms.data() + begin,
        .item_count = end - begin,
        .dimension = signs_.size(),
        .queries = packed_.data(),
        .query_count = static_cast<int>(best_.size()),
        .as_rows = as_rows(),
        .limits = limits_.data(),
        .exact_queries = queries_.data(),
        .signs = signs_.data(),
        .admit = [](void* self, int query, Index item,
                    double distance) { static_cast<Panel*>(self)->admit(query, item, distance); },
        .context = this};
    dispatch([&](auto set) { scan_kernel<set>(job); });
  }

  std::vector<std::vector<Candidate>>& best() { return best_; }

 private:
  [[nodiscard]] bool as_rows() const { return queries_.rows() <= kMostRowQueries; }

  void admit(int query, Index item, double distance) {
    const Candidate candidate(distance, first_item_ + item);
    std::vector<Candidate>& heap = best_[query];
    if (std::ssize(heap) == k_) {
      if (!(candidate < heap.front())) return;
      std::ranges::pop_heap(heap);
      heap.pop_back();
    }
    heap.push_back(candidate);
    std::ranges::push_heap(heap);
    if (std::ssize(heap) == k_) {
      limits_[query] =
          std::nextafter(static_cast<float>(heap.front().first - norms_[query]), HUGE_VALF);
    }
  }

  Matrix queries_;
  const Vector& signs_;
  Index k_;
  std::vector<std::vector<Candidate>> best_;
  Table<float> packed_;
  std::array<float, kPanel> norms_{};
  std::array<float, kPanel> limits_{};
  Index first_item_ = 0;
};

/// Scans the items from `first` up to `last`, in runs that stay in the cache for all panels.
void scan_range(std::vector<Panel>& panels, std::span<const SearchBlock* const> blocks, Index first,
                Index last, Index dimension) {
  const Index run = 6 * ((panels.size() > 1 ? 10'000 : 400'000) / dimension + 8);
  Index offset = 0;
  for (const SearchBlock* block : blocks) {
    const Index end = std::min(last - offset, std::ssize(block->norms));
    for (Index begin = std::max<Index>(first - offset, 0); begin < end; begin += run) {
      InterruptScope::poll();
      for (Panel& panel : panels) panel.scan(*block, begin, std::min(begin + run, end), offset);
    }
    offset += std::ssize(block->norms);
  }
}

}  // namespace

SearchBlock search_block(const float* vectors, Index count, const Vector& signs) {
  SearchBlock block{vectors, std::vector<float>(count)};
  const Eigen::RowVectorXf float_signs = signs.cast<float>();
  parallel_for(count, grain_for(2.0 * signs.size()), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      block.norms[i] =
          lowered_norm({vectors + i * signs.size(), signs.size()}, float_signs, "vector", i);
    }
  });
  return block;
}

Matches nearest_items(const FeatureView& queries, std::span<const SearchBlock* const> blocks,
                      const Vector& signs, Index k) {
  if (k < 1) fail("the number of matches must be at least 1, not ", k);
  if (queries.cols() != signs.size() || signs.size() == 0) {
    fail("the queries have ", queries.cols(), " entries, but the gallery's vectors have ",
         signs.size(), "; use the gallery's model");
  }
  Index total = 0;
  for (const SearchBlock* block : blocks) total += std::ssize(block->norms);
  k = std::min(k, total);
  require_memory(16.0 * queries.rows() * k, "the table of matches");
  Matches matches{Table<Index>(queries.rows(), k), Matrix(queries.rows(), k)};
  if (k == 0 || queries.rows() == 0) return matches;
  const Table<float> rounded = queries.converted<float>();

  // Threads take groups of queries. With fewer groups than threads, they share out the items too.
  const Index threads = available_threads();
  const Index group = kPanel * std::clamp<Index>(queries.rows() / (kPanel * threads), 1, 4);
  const Index groups = (queries.rows() + group - 1) / group;
  const bool is_large = 1.0 * total * signs.size() * (queries.rows() + 8) > 1e7;
  const Index shares = is_large && groups < 4 * threads ? threads : 1;
  for (Index round = 0; round < groups; round += 8 * threads) {
    std::vector<std::vector<Panel>> tasks(std::min(8 * threads, groups - round) * shares);
    parallel_for(std::ssize(tasks), [&](Index task) {
      const Index first = (round + task / shares) * group;
      for (Index q = first; q < std::min(first + group, queries.rows()); q += kPanel) {
        tasks[task].emplace_back(rounded, q, signs, k);
      }
      const Index share = task % shares;
      scan_range(tasks[task], blocks, total * share / shares, total * (share + 1) / shares,
                 signs.size());
    });
    const Index count = std::min(8 * threads * group, queries.rows() - round * group);
    for (Index q = 0; q < count; ++q) {
      std::vector<Candidate> found;
      for (Index share = 0; share < shares; ++share) {
        const auto& part = tasks[q / group * shares + share][q % group / kPanel].best()[q % kPanel];
        found.insert(found.end(), part.begin(), part.end());
      }
      std::ranges::sort(found);
      const Index row = round * group + q;
      for (Index j = 0; j < k; ++j) {
        std::tie(matches.distances(row, j), matches.items(row, j)) = found[j];
      }
    }
  }
  return matches;
}

}  // namespace riemetric
