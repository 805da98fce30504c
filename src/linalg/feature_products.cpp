#include "riemetric/linalg/feature_products.hpp"

#include <algorithm>

#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// Calls use(first, block) on successive blocks of columns of X − mean.
template <class Rows, class Use>
void for_centered_columns(const Rows& x, const Vector& mean, const Use& use) {
  using Scalar = Rows::Scalar;
  constexpr Index kColumns = 768;
  Table<Scalar> block = allocate<Scalar>(x.rows(), std::min(kColumns, x.cols()));
  for (Index first = 0; first < x.cols(); first += kColumns) {
    const Index width = std::min(kColumns, x.cols() - first);
    const Table<Scalar> offset = mean.segment(first, width).cast<Scalar>();
    parallel_for(x.rows(), grain_for(4.0 * width), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        block.row(i).head(width) = x.row(i).segment(first, width) - offset.row(0);
      }
    });
    use(first, block.leftCols(width));
  }
}

Matrix widened(Matrix&& table) { return std::move(table); }
Matrix widened(Table<float>&& table) { return table.cast<double>(); }

}  // namespace

Matrix centered_gram(const FeatureView& x, const Vector& mean) {
  return x.visit([&](auto rows) {
    using Scalar = decltype(rows)::Scalar;
    Table<Scalar> sum = allocate<Scalar>(rows.rows(), rows.rows());
    for_centered_columns(rows, mean, [&](Index first, const auto& block) {
      add_gram(Operand<Scalar>(block), sum, 1, first == 0 ? 0 : 1);
    });
    mirror_lower(sum);
    return widened(std::move(sum));
  });
}

Matrix project(const FeatureView& x, const Vector& mean, const MatrixView& directions) {
  return x.visit([&](auto rows) {
    using Scalar = decltype(rows)::Scalar;
    Table<Scalar> sum = allocate<Scalar>(rows.rows(), directions.rows());
    for_centered_columns(rows, mean, [&](Index first, const auto& block) {
      const Eigen::Ref<const Table<Scalar>> part =
          directions.middleCols(first, block.cols()).template cast<Scalar>();
      multiply(Operand<Scalar>(block), Operand<Scalar>(part.transpose()), sum, 1,
               first == 0 ? 0 : 1);
    });
    return widened(std::move(sum));
  });
}

Matrix combine_centered_rows(Matrix coefficients, const FeatureView& x) {
  // Coefficients that sum to zero remove the mean by themselves.
  for (auto row : coefficients.rowwise()) row.array() -= row.mean();
  return x.visit([&](auto rows) {
    using Scalar = decltype(rows)::Scalar;
    const Eigen::Ref<const Table<Scalar>> weights = coefficients.cast<Scalar>();
    Table<Scalar> sum = allocate<Scalar>(weights.rows(), rows.cols());
    multiply(Operand<Scalar>(weights), Operand<Scalar>(rows), sum);
    return widened(std::move(sum));
  });
}

}  // namespace riemetric
