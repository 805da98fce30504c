#include "learning/cross_view_pairs.hpp"

#include <algorithm>

#include "riemetric/core/error.hpp"
#include "riemetric/linalg/outer_sum.hpp"

namespace riemetric {
namespace {

void add_rows(const FeatureView& x, const Indices& items, Vector& sum) {
  x.visit([&](auto rows) {
    for (const Index item : items) sum += rows.row(item).template cast<double>();
  });
}

std::vector<Indices> checked_groups(Index count, Labels identities, Labels cameras) {
  require_label_count(identities, count, "XQDA: identities");
  if (!cameras.empty()) require_label_count(cameras, count, "XQDA: cameras");
  std::vector<Indices> groups = group_by(identities);
  if (groups.size() < 2) fail("XQDA: there is only one identity (one class); add more");
  return groups;
}

/// One camera has no pairs across cameras, so every pair counts, as it does without cameras.
Labels unless_single(Labels cameras) {
  return std::ranges::adjacent_find(cameras, std::not_equal_to()) == cameras.end() ? Labels{}
                                                                                   : cameras;
}

}  // namespace

CrossViewPairs::CrossViewPairs(const std::vector<Indices>& groups, Labels cameras, bool balanced)
    : balanced_(balanced) {
  for (const Indices& group : groups) {
    Cells cells;
    if (cameras.empty()) {
      for (const Index item : group) cells.push_back({item});
    } else {
      cells = group_by(cameras, group);
    }
    const double weight = balanced ? 1.0 / group.size() : 1;
    for (const Indices& cell : cells)
      count_ += 0.5 * weight * cell.size() * (group.size() - cell.size());
    if (cells.size() > 1) groups_.push_back(std::move(cells));
  }
}

double CrossViewPairs::sum_group(const FeatureView& x, const Cells& cells, Vector& sum) {
  double size = 0;
  sum.setZero(x.cols());
  for (const Indices& cell : cells) {
    size += cell.size();
    add_rows(x, cell, sum);
  }
  return size;
}

Matrix CrossViewPairs::scatter(const FeatureView& x) const {
  OuterSum sum(x.cols());
  Vector total, cell_mean, gap;
  for (const Cells& cells : groups_) {
    const double size = sum_group(x, cells, total);
    const double weight = balanced_ ? 1 / size : 1;
    total /= size;
    for (const Indices& cell : cells) {
      add_rows(x, cell, cell_mean.setZero(x.cols()));
      cell_mean *= 1.0 / cell.size();
      sum.add(gap = cell_mean - total, weight * size * cell.size());
      if (cell.size() == 1) continue;
      for (const Index item : cell)
        sum.add(gap = x.row(item) - cell_mean, weight * (size - cell.size()));
    }
  }
  return sum.finish();
}

Matrix CrossViewPairs::differences(const Matrix& x) const {
  Matrix result = Matrix::Zero(x.rows(), x.cols());
  Vector total, own;
  for (const Cells& cells : groups_) {
    const double size = sum_group(x, cells, total);
    const double weight = balanced_ ? 1 / size : 1;
    for (const Indices& cell : cells) {
      add_rows(x, cell, own.setZero(x.cols()));
      for (const Index item : cell)
        result.row(item) = weight * ((size - cell.size()) * x.row(item) - total + own);
    }
  }
  return result;
}

XqdaPairs::XqdaPairs(Index count, Labels identity_labels, Labels cameras, bool balanced)
    : identities(identity_labels),
      same(checked_groups(count, identities, cameras), unless_single(cameras), balanced),
      all({all_indices(count)}, unless_single(cameras)) {
  if (same.count() == 0) {
    fail(unless_single(cameras).empty()
             ? "XQDA: no identity has two samples; add a second image of some"
             : "XQDA: no identity appears in two cameras; add such images, or leave "
               "out the cameras to use every pair");
  }
}

void XqdaPairs::to_means(Matrix& intra, Matrix& extra) const {
  if (same.is_balanced()) {
    extra /= all.count();
  } else {
    extra = (extra - intra) / (all.count() - same.count());
  }
  intra /= same.count();
}

}  // namespace riemetric
