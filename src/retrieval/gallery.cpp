#include "riemetric/retrieval/gallery.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "riemetric/core/parallel.hpp"
#include "riemetric/learning/neighbors.hpp"

namespace riemetric {
namespace {

/// The most values in a segment, which bounds what one change rewrites.
constexpr Index kSegmentValues = Index{1} << 22U;
constexpr Index kShortlist = 300;

class SegmentBuilder {
 public:
  SegmentBuilder(Index count, const Vector& signs)
      : signs_(signs), vectors_(allocate<float>(count, signs.size())) {}

  template <class Row>
  void add(const Row& vector, std::string_view name, std::int64_t stamp) {
    vectors_.row(std::ssize(ends_)) = vector.template cast<float>();
    text_.insert(text_.end(), name.begin(), name.end());
    ends_.push_back(std::ssize(text_));
    stamps_.push_back(stamp);
  }

  void add(const Segment& source, const Indices& items) {
    for (const Index i : items) {
      add(Eigen::RowVectorXf::Map(source.block.vectors + i * signs_.size(), signs_.size()),
          source.name(i), source.stamps.values<std::int64_t>(1)[i]);
    }
  }

  std::shared_ptr<const Segment> finish() {
    const Index count = vectors_.rows();
    const Index letters = std::ssize(text_);
    Segment segment{Tensor::own(std::move(vectors_), {count, signs_.size()}),
                    Tensor::own(std::move(text_), {letters}),
                    Tensor::own(std::move(ends_), {count}),
                    Tensor::own(std::move(stamps_), {count})};
    segment.prepare(signs_);
    return std::make_shared<const Segment>(std::move(segment));
  }

 private:
  const Vector& signs_;
  Table<float> vectors_;
  std::vector<std::uint8_t> text_;
  std::vector<std::int64_t> ends_;
  std::vector<std::int64_t> stamps_;
};

std::vector<std::int64_t> hash_rows(const FeatureView& vectors) {
  std::vector<std::int64_t> hashes(vectors.rows());
  vectors.visit([&](auto table) {
    for (Index i = 0; i < table.rows(); ++i) {
      const Eigen::RowVectorXf row = table.row(i).template cast<float>();
      hashes[i] = std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(row.data()), row.size() * sizeof(float)});
    }
  });
  return hashes;
}

}  // namespace

void Segment::prepare(const Vector& signs) {
  const float* values = vectors.values<float>(2).data();
  const auto bounds = ends.values<std::int64_t>(1);
  const Index items = std::ssize(bounds);
  if (items == 0 || vectors.shape != Indices{items, signs.size()} ||
      std::ssize(stamps.values<std::int64_t>(1)) != items || !std::ranges::is_sorted(bounds) ||
      bounds.front() < 0 || bounds.back() != std::ssize(text.values<std::uint8_t>(1))) {
    fail("the vectors and the names of a segment do not fit together");
  }
  block = search_block(values, items, signs);
}

std::string_view Segment::name(Index i) const {
  const auto* bounds = static_cast<const std::int64_t*>(ends.data.get());
  const auto* letters = static_cast<const char*>(text.data.get());
  return {letters + (i == 0 ? 0 : bounds[i - 1]), letters + bounds[i]};
}

Gallery::Gallery(Vector signs, Segments segments)
    : signs_(std::move(signs)), segments_(std::move(segments)) {
  if (signs_.size() == 0 || !(signs_.array().abs() <= 1).all()) {
    fail("a gallery needs a sign from −1 to 1 for each of at least one dimension");
  }
  renumber();
}

void Gallery::renumber() {
  starts_ = {0};
  for (const auto& segment : segments_) starts_.push_back(starts_.back() + segment->count());
}

std::pair<const Segment*, Index> Gallery::locate(Index item) const {
  if (item < 0 || item >= size()) fail("there is no item ", item, " in a gallery of ", size());
  const Index index = std::ranges::upper_bound(starts_, item) - starts_.begin() - 1;
  return {segments_[index].get(), item - starts_[index]};
}

std::string_view Gallery::name(Index item) const {
  const auto [segment, row] = locate(item);
  return segment->name(row);
}

Table<float> Gallery::vectors(const Indices& items) const {
  Table<float> rows = allocate<float>(std::ssize(items), signs_.size());
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto [segment, row] = locate(items[i]);
    std::copy_n(segment->block.vectors + row * rows.cols(), rows.cols(), rows.row(i).data());
  }
  return rows;
}

Indices Gallery::missing(Names names, Labels stamps) const {
  require_label_count(stamps, std::ssize(names), "stamps");
  // The newcomers are hashed, not the gallery, so that memory does not grow with it.
  std::unordered_map<std::string_view, Index> wanted(names.size());
  for (Index i = 0; i < std::ssize(names); ++i) {
    if (stamps[wanted.emplace(names[i], i).first->second] != stamps[i])
      fail("two different items have the name '", names[i], "'; give each its own");
  }
  for (const auto& segment : segments_) {
    const auto stored = segment->stamps.values<std::int64_t>(1);
    for (Index i = 0; i < segment->count(); ++i) {
      const auto found = wanted.find(segment->name(i));
      if (found != wanted.end() && stamps[found->second] == stored[i]) wanted.erase(found);
    }
  }
  Indices positions;
  for (const auto& [name, position] : wanted) positions.push_back(position);
  std::ranges::sort(positions);
  return positions;
}

/// A segment absorbs those before it that are no larger, so n single additions leave log n.
void Gallery::append(std::shared_ptr<const Segment> segment) {
  Index count = segment->count();
  auto first = segments_.insert(segments_.end(), std::move(segment));
  while (first != segments_.begin() && first[-1]->count() <= count &&
         (count + first[-1]->count()) * signs_.size() <= kSegmentValues) {
    count += (*--first)->count();
  }
  if (first + 1 == segments_.end()) return;
  SegmentBuilder joined(count, signs_);
  std::for_each(first, segments_.end(),
                [&](const auto& part) { joined.add(*part, all_indices(part->count())); });
  *first = joined.finish();
  segments_.erase(first + 1, segments_.end());
}

Index Gallery::add(const FeatureView& vectors, Names names, Labels stamps) {
  if (vectors.rows() != std::ssize(names)) {
    fail("there are ", names.size(), " names for ", vectors.rows(), " items; give one each");
  }
  if (vectors.cols() != signs_.size()) {
    fail("the vectors have ", vectors.cols(), " entries, but the gallery's have ", signs_.size(),
         "; use the gallery's model");
  }
  require_finite_rows(vectors, "vector");
  const auto hashes = stamps.empty() ? hash_rows(vectors) : std::vector<std::int64_t>();
  const Labels versions = stamps.empty() ? hashes : stamps;
  const Indices fresh = missing(names, versions);
  std::vector<std::string> replaced;
  for (const Index i : fresh) replaced.push_back(names[i]);
  Gallery changed = *this;
  changed.remove(replaced);
  const Index most = kSegmentValues / signs_.size() + 1;
  for (Index first = 0; first < std::ssize(fresh); first += most) {
    InterruptScope::poll();
    const auto part = std::span(fresh).subspan(first, std::min(most, std::ssize(fresh) - first));
    SegmentBuilder builder(std::ssize(part), signs_);
    vectors.visit([&](auto table) {
      for (const Index i : part) builder.add(table.row(i), names[i], versions[i]);
    });
    changed.append(builder.finish());
  }
  changed.renumber();
  *this = std::move(changed);
  return std::ssize(fresh);
}

Index Gallery::remove(Names names) {
  if (size() == 0) return 0;
  const std::unordered_set<std::string_view> unwanted(names.begin(), names.end());
  Segments remaining;
  for (const auto& segment : segments_) {
    Indices kept = all_indices(segment->count());
    if (std::erase_if(kept, [&](Index i) { return unwanted.contains(segment->name(i)); }) == 0) {
      remaining.push_back(segment);
    } else if (!kept.empty()) {
      SegmentBuilder builder(std::ssize(kept), signs_);
      builder.add(*segment, kept);
      remaining.push_back(builder.finish());
    }
  }
  const Index before = size();
  segments_ = std::move(remaining);
  renumber();
  return before - size();
}

Matches Gallery::search(const FeatureView& queries, Index k,
                        const std::optional<RerankOptions>& reranking) const {
  std::vector<const SearchBlock*> blocks;
  for (const auto& segment : segments_) blocks.push_back(&segment->block);
  if (!reranking || k < 1 || size() == 0) return nearest_items(queries, blocks, signs_, k);
  if (signs_.minCoeff() < 1)
    fail("re-ranking needs a Euclidean distance; use XQDA's solver 'eigen'");
  const Table<Index> shortlists =
      nearest_items(queries, blocks, signs_, std::max(k, kShortlist)).items;
  k = std::min(k, size());
  Matches matches{Table<Index>(queries.rows(), k), Matrix(queries.rows(), k)};
  parallel_for(queries.rows(), [&](Index q) {
    const Indices items(shortlists.row(q).begin(), shortlists.row(q).end());
    const Vector distances =
        rerank(queries.middle_rows(q, 1), vectors(items), *reranking).cast<double>();
    const Indices order = nearest(distances, k);
    matches.items.row(q) = shortlists(q, order);
    matches.distances.row(q) = distances(order);
  });
  return matches;
}

}  // namespace riemetric
