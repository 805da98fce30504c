#include "geometry/metrics/by_rows.hpp"

namespace riemetric {

Matrix RowMetric::between(BatchView x, BatchView y) const {
  const Side left(x, kFirst);
  const Side right(y, kSecond);
  // The lanes run along a row, so the larger batch goes there.
  return x.count > y.count && y.count < 64 ? Matrix(table(right, left).transpose())
                                           : table(left, right);
}

Matrix RowMetric::within(BatchView x) const {
  const Side side(x, kFirst);
  Matrix values = table(side, side);
  values.triangularView<Eigen::StrictlyLower>() = values.transpose();
  return values;
}

/// Within one side, only the entries above the diagonal are filled.
Matrix RowMetric::table(const Side& x, const Side& y) const {
  const double n = x.matrices.rows;
  Matrix values = allocate(x.matrices.count, y.matrices.count);
  const RowFiller fill = row_filler(x, y);
  const Index grain = values.rows() < 8 ? 8 : grain_for((n + 20) * n * n * values.cols());
  parallel_for(values.rows(), grain, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      if (const Index first = &x == &y ? i + 1 : 0; first < values.cols())
        fill(i, first, values.middleRows(i, 1));
    }
  });
  return values;
}

void RowMetric::fill_in_blocks(MatrixSpan row, Index first, Index order,
                               const std::function<Vector(Index, Index)>& squares) {
  const Index block = 8 * grain_for(100.0 * order * order);
  for (Index start = first; start < row.cols(); start += block) {
    const Index width = std::min(block, row.cols() - start);
    row.middleCols(start, width) = squares(start, width);
  }
}

}  // namespace riemetric
