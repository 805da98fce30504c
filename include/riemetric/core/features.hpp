#pragma once

#include <string_view>
#include <type_traits>
#include <variant>

#include "riemetric/core/matrix.hpp"

namespace riemetric {

/// A borrowed row-major table with one item per row, stored as float64 or float32.
template <bool kWritable>
class BasicFeatures {
  template <class Scalar>
  using Rows = Eigen::Map<std::conditional_t<kWritable, Table<Scalar>, const Table<Scalar>>, 0,
                          Eigen::OuterStride<>>;

 public:
  /// From a matrix, a map or a block of one.
  template <class Source, class Plain = std::remove_cvref_t<Source>>
    requires(bool(Plain::IsRowMajor))
  BasicFeatures(Source&& table)
      : rows_(std::in_place_type<Rows<typename Plain::Scalar>>, table.data(), table.rows(),
              table.cols(), Eigen::OuterStride<>(table.outerStride())) {}

  /// Calls `visitor` with an Eigen map of the stored type.
  template <class Visitor>
  auto visit(const Visitor& visitor) const {
    return std::visit([&](auto rows) { return visitor(rows); }, rows_);
  }

  [[nodiscard]] Index rows() const {
    return visit([](auto table) { return table.rows(); });
  }
  [[nodiscard]] Index cols() const {
    return visit([](auto table) { return table.cols(); });
  }
  [[nodiscard]] bool is_float32() const { return rows_.index() == 1; }
  [[nodiscard]] BasicFeatures middle_rows(Index first, Index count) const {
    return visit([&](auto table) { return BasicFeatures(table.middleRows(first, count)); });
  }
  [[nodiscard]] BasicFeatures middle_cols(Index first, Index count) const {
    return visit([&](auto table) { return BasicFeatures(table.middleCols(first, count)); });
  }
  [[nodiscard]] BasicFeatures<false> view() const {
    return visit([](auto table) { return BasicFeatures<false>(table); });
  }
  /// Row i as float64.
  [[nodiscard]] Vector row(Index i) const {
    return visit([&](auto table) -> Vector { return table.row(i).template cast<double>(); });
  }
  /// A contiguous copy.
  template <class Scalar>
  [[nodiscard]] Table<Scalar> converted() const {
    Table<Scalar> copy = allocate<Scalar>(rows(), cols());
    visit([&](auto table) { copy = table.template cast<Scalar>(); });
    return copy;
  }
  void set_row(Index i, const Vector& values) const
    requires kWritable
  {
    visit([&](auto table) { table.row(i) = values.cast<typename decltype(table)::Scalar>(); });
  }

 private:
  std::variant<Rows<double>, Rows<float>> rows_;
};

using FeatureView = BasicFeatures<false>;
using FeatureSpan = BasicFeatures<true>;

/// An owned table in either precision.
using FeatureTable = std::variant<Matrix, Table<float>>;

inline FeatureView view_of(const FeatureTable& table) {
  return std::visit([](const auto& rows) { return FeatureView(rows); }, table);
}

/// Throws InputError "`what` <row> contains NaN or infinity" for the first such row.
void require_finite_rows(const FeatureView& features, std::string_view what);

/// The mean row. Rows are checked as above.
Vector finite_mean(const FeatureView& features, std::string_view what);

}  // namespace riemetric
