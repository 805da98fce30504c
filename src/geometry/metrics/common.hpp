// What the files of the metrics share.
#pragma once

#include "riemetric/geometry/spd_metric.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {

#define RIEMETRIC_DECLARE_MAKER(name) std::unique_ptr<SpdMetric> make_##name(Metric metric);
RIEMETRIC_SPD_METRICS(RIEMETRIC_DECLARE_MAKER)

/// What messages call the arguments.
inline constexpr std::string_view kFirst = "matrix";
inline constexpr std::string_view kSecond = "the second argument's matrix";
inline constexpr std::string_view kReference = "the reference matrix";

/// A number for each of `count` pairs, from one for each matrix of a side that may have only one.
inline Vector spread(const VectorView& values, Index count) {
  return values.replicate(1, values.size() == 1 ? count : 1);
}

inline MatrixBatch shifted(MatrixBatch matrices, const Matrix& offset) {
  for (Index i = 0; i < matrices.count(); ++i) matrices[i] += offset;
  return matrices;
}

}  // namespace riemetric
