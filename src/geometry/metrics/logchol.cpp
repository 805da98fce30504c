// The log-Cholesky metric: Euclidean between Cholesky factors with the logarithm of their diagonal.
#include "geometry/metrics/flat.hpp"

namespace riemetric {
namespace {

class LogCholesky final : public FlatMetric {
 public:
  [[nodiscard]] std::string_view name() const override { return "logchol"; }

 protected:
  BatchView chart(BatchView matrices, std::string_view what, MatrixBatch& room) const override {
    room = Factors(matrices, what).factors();
    for (Index i = 0; i < room.count(); ++i) room[i].diagonal() = room[i].diagonal().array().log();
    return room;
  }

  [[nodiscard]] MatrixBatch from_chart(MatrixBatch coordinates) const override {
    for (Index i = 0; i < coordinates.count(); ++i)
      coordinates[i].diagonal() = coordinates[i].diagonal().array().exp();
    return outer_products(coordinates);
  }

  [[nodiscard]] bool has_symmetric_chart() const override { return false; }
};

}  // namespace

std::unique_ptr<SpdMetric> make_logchol(Metric) { return std::make_unique<LogCholesky>(); }

}  // namespace riemetric
