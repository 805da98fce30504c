#include "learning/cross_view_pairs.hpp"

#include "riemetric/linalg/outer_sum.hpp"

namespace riemetric {
namespace {

Vector sum_of_rows(const FeatureView& x, const Indices& items) {
  Vector sum = Vector::Zero(x.cols());
  for (const Index item : items) sum += x.row(item);
  return sum;
}

}  // namespace

CrossViewPairs::CrossViewPairs(const std::vector<Indices>& groups, Labels cameras) {
  for (const Indices& group : groups) {
    Cells cells;
    if (cameras.empty()) {
      for (const Index item : group) cells.push_back({item});
    } else {
      cells = group_by(cameras, group);
    }
    for (const Indices& cell : cells) count_ += 0.5 * cell.size() * (group.size() - cell.size());
    if (cells.size() > 1) groups_.push_back(std::move(cells));
  }
}

Matrix CrossViewPairs::scatter(const FeatureView& x) const {
  OuterSum sum(x.cols());
  for (const Cells& cells : groups_) {
    double size = 0;
    Vector mean = Vector::Zero(x.cols());
    for (const Indices& cell : cells) {
      size += cell.size();
      mean += sum_of_rows(x, cell);
    }
    mean /= size;
    for (const Indices& cell : cells) {
      const Vector cell_mean = sum_of_rows(x, cell) / cell.size();
      sum.add(cell_mean - mean, size * cell.size());
      if (cell.size() == 1) continue;
      for (const Index item : cell) sum.add(x.row(item) - cell_mean, size - cell.size());
    }
  }
  return sum.finish();
}

}  // namespace riemetric
