#include "riemetric/geometry/manifold_batch.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

#include "riemetric/core/choice.hpp"
#include "riemetric/core/feature_scale.hpp"
#include "riemetric/core/features.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/outer_sum.hpp"

namespace riemetric {
namespace {

std::string describe(const PointSpace& space) {
  std::ostringstream text;
  text << choice_name(space.manifold) << " points of order " << space.order << " with the map '"
       << choice_name(space.map) << "'";
  if (space.map == PointMap::power) text << " " << space.exponent;
  return text.str();
}

struct Pick {
  const ManifoldBatch* source;
  Index item;
};

ManifoldBatch gather_points(const PointSpace& space, const std::vector<Pick>& picks,
                            bool low_rank) {
  const Index count = std::ssize(picks);
  if (!low_rank) {
    ManifoldBatch points{.space = space, .dense = {count, space.order, space.order}};
    for (Index i = 0; i < count; ++i) points.dense[i] = picks[i].source->matrix(picks[i].item);
    return points;
  }
  Indices ranks(count);
  std::ranges::transform(picks, ranks.begin(), [](Pick p) { return p.source->rank(p.item); });
  ManifoldBatch points = allocate_low_rank(space, ranks);
  for (Index i = 0; i < count; ++i) {
    const auto [source, item] = picks[i];
    points.shifts[i] = source->shifts[item];
    points.vectors.middleRows(points.offsets[i], ranks[i]) = source->vectors_of(item);
    points.weights.segment(points.offsets[i], ranks[i]) = source->weights_of(item);
  }
  return points;
}

ManifoldBatch gather(const PointSpace& space, const std::vector<Pick>& picks, bool low_rank) {
  ManifoldBatch points = gather_points(space, picks, low_rank);
  if (std::ranges::all_of(picks, [](Pick p) { return p.source->magnitudes.size() > 0; })) {
    points.magnitudes = Vector::NullaryExpr(
        points.count(), [&](Index i) { return picks[i].source->magnitudes[picks[i].item]; });
  }
  return points;
}

}  // namespace

void ManifoldBatch::validate() const {
  const Index order = space.order;
  const bool fits =
      is_low_rank() ? std::ssize(offsets) == shifts.size() + 1 && offsets.front() == 0 &&
                          std::ranges::is_sorted(offsets) && offsets.back() == vectors.rows() &&
                          weights.size() == vectors.rows() && vectors.cols() == order
                    : dense.rows == order && dense.cols == order && space.manifold == Manifold::spd;
  require_fitting_fields(
      order > 0 && fits && (magnitudes.size() == 0 || magnitudes.size() == count()),
      "a batch of points");
}

Matrix ManifoldBatch::matrix(Index i) const {
  if (!is_low_rank()) return dense[i];
  Matrix t = weighted_outer_sum(vectors_of(i), weights_of(i));
  t.diagonal().array() += shifts[i];
  return t;
}

ManifoldBatch allocate_low_rank(const PointSpace& space, const Indices& ranks) {
  ManifoldBatch points{.space = space, .shifts = Vector::Zero(std::ssize(ranks)), .offsets = {0}};
  std::partial_sum(ranks.begin(), ranks.end(), std::back_inserter(points.offsets));
  points.vectors = allocate(points.offsets.back(), space.order);
  points.weights.resize(points.offsets.back());
  return points;
}

ManifoldBatch from_spd(BatchView matrices, PointMap map, double exponent) {
  const double power = map == PointMap::power ? exponent : 1;
  const SpectralMap function =
      map == PointMap::log ? kLog : power_map(map == PointMap::sqrt ? 0.5 : power);
  return {.space = {Manifold::spd, map, power, matrices.rows},
          .dense = matrix_function(function, matrices, "SPD matrix"),
          .magnitudes = covariance_magnitudes(matrices)};
}

ManifoldBatch from_bases(BatchView bases) {
  if (bases.cols < 1 || bases.cols > bases.rows) {
    fail("bases must have shape (count, d, k) with 1 ≤ k ≤ d, but d = ", bases.rows,
         " and k = ", bases.cols, "; put each basis vector in a column");
  }
  require_finite_rows(bases.flat(), "basis");
  ManifoldBatch points = allocate_low_rank({.manifold = Manifold::grassmann, .order = bases.rows},
                                           Indices(bases.count, bases.cols));
  points.weights.setOnes();
  const double work = 4.0 * bases.rows * bases.cols * bases.cols;
  parallel_for(bases.count, grain_for(work), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      auto rows = points.vectors.middleRows(points.offsets[i], bases.cols);
      rows = bases[i].transpose();
      if (!orthonormalize(rows)) {
        fail("basis ", i, " has dependent columns; use fewer, or orthonormalise them");
      }
    }
  });
  return points;
}

MatrixBatch to_dense(const ManifoldBatch& points) {
  MatrixBatch matrices(points.count(), points.space.order, points.space.order);
  parallel_for(points.count(), grain_for(8.0 * matrices.flat.cols()), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) matrices[i] = points.matrix(i);
  });
  return matrices;
}

MatrixBatch to_bases(const ManifoldBatch& points) {
  if (points.space.manifold != Manifold::grassmann) {
    fail("expected subspaces, but got ", describe(points.space), "; use Subspaces");
  }
  MatrixBatch bases(points.count(), points.space.order, points.count() > 0 ? points.rank(0) : 0);
  for (Index i = 0; i < points.count(); ++i) {
    if (points.rank(i) != bases.cols) fail("subspace ", i, " differs in rank from subspace 0");
    bases[i] = points.vectors_of(i).transpose();
  }
  return bases;
}

ManifoldBatch take(const ManifoldBatch& points, const Indices& items) {
  std::vector<Pick> picks;
  for (const Index item : items) {
    if (item < 0 || item >= points.count())
      fail("there is no point ", item, " of ", points.count());
    picks.push_back({&points, item});
  }
  return gather(points.space, picks, points.is_low_rank());
}

ManifoldBatch concatenate(const ManifoldBatch& first, const ManifoldBatch& second) {
  require_space(second.space, first.space);
  std::vector<Pick> picks;
  for (const ManifoldBatch* source : {&first, &second}) {
    for (Index i = 0; i < source->count(); ++i) picks.push_back({source, i});
  }
  return gather(first.space, picks, first.is_low_rank() && second.is_low_rank());
}

void require_space(const PointSpace& found, const PointSpace& expected) {
  if (found != expected) {
    fail("expected ", describe(expected), ", but got ", describe(found),
         "; use one descriptor and one feature size throughout");
  }
}

}  // namespace riemetric
