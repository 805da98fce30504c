#include "riemetric/linalg/feature_products.hpp"

#include <algorithm>

#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// Calls use(first, block) on successive blocks of columns of X[rows] − mean, where
/// mean_of(first, width) gives that part of the mean.
template <class Rows, class Mean, class Use>
void for_centered_columns(const Rows& x, const Indices& rows, const Mean& mean_of, const Use& use) {
  using Scalar = Rows::Scalar;
  constexpr Index kColumns = 768;
  const Index count = std::ssize(rows);
  Table<Scalar> block = allocate<Scalar>(count, std::min(kColumns, x.cols()));
  for (Index first = 0; first < x.cols(); first += kColumns) {
    const Index width = std::min(kColumns, x.cols() - first);
    const Table<Scalar> offset = mean_of(first, width).template cast<Scalar>();
    parallel_for(count, grain_for(4.0 * width), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        block.row(i).head(width) = x.row(rows[i]).segment(first, width) - offset.row(0);
      }
    });
    use(first, block.leftCols(width));
  }
}

auto parts_of(const Vector& mean) {
  return [&mean](Index first, Index width) { return mean.segment(first, width); };
}

Matrix widened(Matrix&& table) { return std::move(table); }
Matrix widened(Table<float>&& table) { return table.cast<double>(); }

}  // namespace

CenteredGram centered_gram(const FeatureView& x) {
  return x.visit([&](auto table) {
    using Scalar = decltype(table)::Scalar;
    Vector mean = Vector::Zero(table.cols());
    // Averaging each block just before it is used reads X from memory once.
    const auto mean_of = [&](Index first, Index width) {
      auto part = mean.segment(first, width);
      for (Index i = 0; i < table.rows(); ++i)
        part += table.row(i).segment(first, width).template cast<double>();
      return part /= table.rows();
    };
    Table<Scalar> sum = allocate<Scalar>(table.rows(), table.rows());
    for_centered_columns(table, all_indices(table.rows()), mean_of, [&](Index first, auto block) {
      add_gram(Operand<Scalar>(block), sum, 1, first == 0 ? 0 : 1);
    });
    mirror_lower(sum);
    return CenteredGram{std::move(mean), widened(std::move(sum))};
  });
}

Matrix project(const FeatureView& x, const Vector& mean, const MatrixView& directions) {
  return x.visit([&](auto table) {
    using Scalar = decltype(table)::Scalar;
    Table<Scalar> sum = allocate<Scalar>(table.rows(), directions.rows());
    for_centered_columns(table, all_indices(table.rows()), parts_of(mean),
                         [&](Index first, auto block) {
                           const Eigen::Ref<const Table<Scalar>> part =
                               directions.middleCols(first, block.cols()).template cast<Scalar>();
                           multiply(Operand<Scalar>(block), Operand<Scalar>(part.transpose()), sum,
                                    1, first == 0 ? 0 : 1);
                         });
    return widened(std::move(sum));
  });
}

Matrix combine_rows(const Matrix& trailing, const FeatureView& x, const Indices& rows,
                    const Vector& mean) {
  Matrix result = allocate(trailing.rows(), x.cols());
  x.visit([&](auto table) {
    using Scalar = decltype(table)::Scalar;
    const Eigen::Ref<const Table<Scalar>> weights = trailing.cast<Scalar>();
    for_centered_columns(table, rows, parts_of(mean), [&](Index first, auto block) {
      auto leading = block.topRows(weights.rows());
      multiply(Operand<Scalar>(weights), Operand<Scalar>(block.bottomRows(weights.cols())), leading,
               1, 1);
      result.middleCols(first, block.cols()) = leading.template cast<double>();
    });
  });
  return result;
}

}  // namespace riemetric
