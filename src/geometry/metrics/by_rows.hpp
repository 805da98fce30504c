// Symmetric metrics that compare one matrix with many at a time, from their Cholesky factors.
#pragma once

#include <algorithm>
#include <functional>

#include "geometry/metrics/common.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {

class RowMetric : public SpdMetric {
 public:
  [[nodiscard]] Matrix between(BatchView x, BatchView y) const override;
  [[nodiscard]] Matrix within(BatchView x) const override;

 protected:
  /// Matrices that are known to be positive definite.
  struct Side {
    Side(BatchView batch, std::string_view what) : matrices(batch), factors(batch, what) {}
    BatchView matrices;
    Factors factors;
  };

  /// fill(i, first, row) writes the squared distances from x[i] to the y from `first` on.
  using RowFiller = std::function<void(Index, Index, MatrixSpan)>;

  /// Prepares what all the rows share.
  [[nodiscard]] virtual RowFiller row_filler(const Side& x, const Side& y) const = 0;

  /// Fills a row from `first` on with squares(start, width), in blocks that stay in the cache.
  static void fill_in_blocks(MatrixSpan row, Index first, Index order,
                             const std::function<Vector(Index, Index)>& squares);

 private:
  [[nodiscard]] Matrix table(const Side& x, const Side& y) const;
};

}  // namespace riemetric
