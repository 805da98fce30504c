#include "riemetric/geometry/spd.hpp"
#include "riemetric/linalg/matrix_functions.hpp"

namespace riemetric {

MatrixBatch nearest_sym_pos_def(BatchView matrices, double floor) {
  if (!(floor > 0 && floor < 1))
    fail("nearest_sym_pos_def: reg must be between 0 and 1, not ", floor);
  if (matrices.rows != matrices.cols) fail("nearest_sym_pos_def: the matrices must be square");
  MatrixBatch symmetric(matrices.count, matrices.rows, matrices.cols);
  for (Index i = 0; i < matrices.count; ++i) {
    symmetric[i] = 0.5 * (matrices[i] + matrices[i].transpose());
    if (symmetric[i].isZero(0))
      fail("nearest_sym_pos_def: matrix ", i, " is zero, so it has no scale");
  }
  return matrix_function({SpectralMap::Kind::relative_floor, floor}, symmetric,
                         "nearest_sym_pos_def: matrix");
}

}  // namespace riemetric
