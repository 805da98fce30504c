// Graded matrices, whose diagonal spans many orders of magnitude, as it does for mixed sensors.
#pragma once

#include "linalg/kernels/lane_transfer.hpp"

namespace riemetric::RIEMETRIC_SET {

inline Mask is_ungraded(const Vec* a, int n) {
  Vec least = a[0];
  Vec most = a[0];
  for (int i = 1; i < n; ++i) {
    least = min(least, a[triangle(i) + i]);
    most = max(most, a[triangle(i) + i]);
  }
  return most <= kLargestLaneGrading * least;
}

/// The reduction to tridiagonal form starts from the last row. It keeps the digits of the small
/// entries only if it meets the large ones first, so graded lanes are sorted by their diagonal.
class GradedOrder {
 public:
  explicit GradedOrder(int order) : n_(order), memory_(sizeof(int) * kLanes * order) {}

  /// Loads `a` again in that order, and returns true, if any lane is graded.
  bool sort(const LaneGroup<const double>& input, Vec* a) {
    const Mask graded = ~is_ungraded(a, n_);
    if (!any(graded)) return false;
    for (int lane = 0; lane < kLanes; ++lane) {
      const double* source = input.item[lane];
      int* order = order_of(lane);
      for (int i = 0; i < n_; ++i) {
        int place = i;
        for (; graded[lane] != 0 && place > 0 &&
               source[order[place - 1] * (n_ + 1)] > source[i * (n_ + 1)];
             --place) {
          order[place] = order[place - 1];
        }
        order[place] = i;
      }
      double* target = reinterpret_cast<double*>(a) + lane;
      for (int i = 0; i < n_; ++i) {
        for (int j = 0; j <= i; ++j, target += kLanes)
          *target = 0.5 * (source[order[i] * n_ + order[j]] + source[order[j] * n_ + order[i]]);
      }
    }
    return true;
  }

  /// Stores a function of the sorted matrices in their original order.
  void store(const Vec* f, const LaneGroup<double>& output) const {
    for (int lane = 0; lane < kLanes; ++lane) {
      const double* source = reinterpret_cast<const double*>(f) + lane;
      const int* order = order_of(lane);
      double* target = output.item[lane];
      for (int i = 0; i < n_; ++i) {
        for (int j = 0; j <= i; ++j, source += kLanes)
          target[order[i] * n_ + order[j]] = target[order[j] * n_ + order[i]] = *source;
      }
    }
  }

 private:
  [[nodiscard]] int* order_of(int lane) const {
    return static_cast<int*>(memory_.data()) + lane * n_;
  }

  int n_;
  Scratch memory_;
};

}  // namespace riemetric::RIEMETRIC_SET
