#pragma once

#include "core/simd.hpp"
#include "linalg/log_poles.hpp"

namespace riemetric::RIEMETRIC_SET {

/// The logarithm of one symmetric positive definite matrix per lane, without eigenvectors.
/// Matrices are lower triangles stored row by row.
class LaneLog {
 public:
  LaneLog(int order, const LogTables& tables);

  /// Writes log A and destroys A. Returns the lanes that succeeded; the others were not positive
  /// definite, not finite, or beyond the tables.
  Mask operator()(Vec* a, Vec* logarithm) const;

  /// The same for ‖log A‖² alone, with `spare` as a triangle to work in.
  Mask squared_norm(Vec* a, Vec* spare, Vec& result) const;

 private:
  int order_;
  const LogTables& tables_;
  Buffer work_;
};

}  // namespace riemetric::RIEMETRIC_SET
