#include <cmath>

#include "riemetric/retrieval/search.hpp"

namespace riemetric {

VectorFrame VectorFrame::suiting(const Matrix& rows) {
  // An origin that is this much farther than the rows are spread would cost over a digit.
  constexpr double kFar = 16;
  constexpr int kSafeExponent = 20;
  VectorFrame frame;
  double peak = rows.cwiseAbs().maxCoeff();
  if (rows.cast<float>().cast<double>() != rows) {
    double spread = 0;
    for (const auto row : rows.rowwise())
      spread = std::max(spread, (row - rows.row(0)).cwiseAbs().maxCoeff());
    if (kFar * spread < peak) {
      frame.origin = rows.row(0);
      peak = spread > 0 ? spread : peak;
    }
  }
  if (peak > 0 && std::abs(std::ilogb(peak)) > kSafeExponent)
    frame.scale = std::ldexp(1.0, std::min(-std::ilogb(peak), 500));
  return frame;
}

void VectorFrame::enter(Eigen::Ref<Vector> row) const {
  if (origin.size() > 0) row -= origin;
  if (scale != 1) row *= scale;
}

void VectorFrame::leave(Eigen::Ref<Vector> row) const {
  if (scale != 1) row /= scale;
  if (origin.size() > 0) row += origin;
}

}  // namespace riemetric
