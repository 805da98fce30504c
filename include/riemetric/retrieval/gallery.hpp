// Named vectors, searched exactly.
//
//   Gallery gallery(model.xqda.signs);
//   gallery.add(transform(model, images), names);
//   Matches matches = gallery.search(transform(model, queries), 10);
//   std::string_view best = gallery.name(matches.items(0, 0));
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "riemetric/core/tensor.hpp"
#include "riemetric/retrieval/rerank.hpp"
#include "riemetric/retrieval/search.hpp"

namespace riemetric {

using Names = std::span<const std::string>;

/// A run of items that never changes, so that it can be shared and stored as one file.
struct Segment {
  Tensor vectors;  ///< float32 (items, dimension)
  Tensor text;     ///< The bytes of all names.
  Tensor ends;     ///< Where each name ends in `text`.
  Tensor stamps;   ///< A number for each item, which tells versions of it apart.
  SearchBlock block;

  /// Fills in `block`. Throws InputError if the arrays do not fit together.
  void prepare(const Vector& signs);
  [[nodiscard]] Index count() const { return std::ssize(block.norms); }
  [[nodiscard]] std::string_view name(Index i) const;

  RIEMETRIC_FIELDS(vectors, text, ends, stamps)
};

/// Items are numbered in order of addition, and removals close the gaps. Copies are cheap.
class Gallery {
 public:
  using Segments = std::vector<std::shared_ptr<const Segment>>;

  /// The distance is Σₖ signsₖ (xₖ − yₖ)². For a Euclidean one, pass ones.
  explicit Gallery(Vector signs, Segments segments = {});

  [[nodiscard]] Index size() const { return starts_.back(); }
  [[nodiscard]] const Vector& signs() const { return signs_; }
  [[nodiscard]] const Segments& segments() const { return segments_; }
  [[nodiscard]] std::string_view name(Index item) const;
  [[nodiscard]] Table<float> vectors(const Indices& items) const;

  /// The positions of the names that `add` would store: those that are absent or have another
  /// stamp, each once.
  [[nodiscard]] Indices missing(Names names, Labels stamps) const;

  /// Stores those items, in place of any of the same name. Returns their number. Stamps
  /// default to hashes of the vectors.
  Index add(const FeatureView& vectors, Names names, Labels stamps = {});

  /// Returns how many of them were present.
  Index remove(Names names);

  /// The k nearest items of each query. With `reranking`, each query is re-ranked by itself among
  /// its max(k, 300) nearest.
  [[nodiscard]] Matches search(const FeatureView& queries, Index k,
                               const std::optional<RerankOptions>& reranking = {}) const;

 private:
  [[nodiscard]] std::pair<const Segment*, Index> locate(Index item) const;
  void append(std::shared_ptr<const Segment> segment);
  void renumber();

  Vector signs_;
  Segments segments_;
  Indices starts_;
};

}  // namespace riemetric
