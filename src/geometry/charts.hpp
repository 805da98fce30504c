// Metrics that are Euclidean after a change of coordinates.
#pragma once

#include "riemetric/geometry/spd.hpp"

namespace riemetric {

bool is_flat(Metric metric);

/// The coordinates of matrices. For euclid they are the matrices themselves, which are not copied.
class Chart {
 public:
  Chart(Metric metric, BatchView matrices, std::string_view what);
  [[nodiscard]] BatchView view() const { return mapped_.rows == 0 ? source_ : mapped_.view(); }

 private:
  BatchView source_;
  MatrixBatch mapped_;
};

MatrixBatch from_chart(Metric metric, MatrixBatch coordinates);

/// What distances between coordinates are divided by.
double chart_scale(Metric metric);

}  // namespace riemetric
