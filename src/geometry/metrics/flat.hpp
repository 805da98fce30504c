// Metrics that are Euclidean after a change of coordinates, their chart.
#pragma once

#include "geometry/metrics/common.hpp"

namespace riemetric {

class FlatMetric : public SpdMetric {
 public:
  [[nodiscard]] Vector paired(BatchView a, BatchView b) const override;
  [[nodiscard]] Matrix between(BatchView x, BatchView y) const override;
  [[nodiscard]] Matrix within(BatchView x) const override;
  [[nodiscard]] MatrixBatch geodesic(BatchView a, BatchView b, double alpha) const override;
  [[nodiscard]] MeanSummary mean(BatchView matrices, const MeanOptions& options) const override;

 protected:
  /// The coordinates of the matrices. They lie in `room`, unless they are the matrices themselves.
  virtual BatchView chart(BatchView matrices, std::string_view what, MatrixBatch& room) const = 0;
  [[nodiscard]] virtual MatrixBatch from_chart(MatrixBatch coordinates) const = 0;
  [[nodiscard]] virtual bool has_symmetric_chart() const { return true; }
  /// What distances between coordinates are divided by.
  [[nodiscard]] virtual double chart_scale() const { return 1; }

 private:
  [[nodiscard]] Matrix points(BatchView matrices, std::string_view what) const;
};

/// The chart Aᵖ, or log A for p = 0.
class PowerMetric : public FlatMetric {
 public:
  PowerMetric(std::string_view name, double power) : name_(name), power_(power) {}
  [[nodiscard]] std::string_view name() const override { return name_; }

 protected:
  BatchView chart(BatchView matrices, std::string_view what, MatrixBatch& room) const override;
  [[nodiscard]] MatrixBatch from_chart(MatrixBatch coordinates) const override;
  [[nodiscard]] double chart_scale() const override { return power_ == 0 ? 1 : std::abs(power_); }

 private:
  std::string_view name_;
  double power_;
};

}  // namespace riemetric
