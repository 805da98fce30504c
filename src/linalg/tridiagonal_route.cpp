#include "linalg/tridiagonal_route.hpp"

#include <algorithm>

#include "core/dispatch.hpp"
#include "linalg/kernels/batch_kernels.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {

std::optional<Matrix> apply_through_tridiagonal(SpectralMap map, const Matrix& a) {
  const bool is_log = map.kind == SpectralMap::Kind::log;
  if (!is_log && map.kind != SpectralMap::Kind::exp) return std::nullopt;
  const Index n = a.rows();
  const TridiagonalForm t = tridiagonal_form(a);
  Matrix f = allocate(n, n);
  const TridiagonalJob job{is_log, t.diagonal.data(), t.below.data(), static_cast<int>(n),
                           f.data()};
  const Index reach = dispatch([&](auto set) { return tridiagonal_kernel<set>(job); });
  if (reach < 0) return std::nullopt;
  mirror_lower(f);

  const Index band_rows = 2 * reach < n ? 48 : n;
  Matrix half = allocate(n, n);
  for (Index top = 0; top < n; top += band_rows) {
    const Index height = std::min(band_rows, n - top);
    const Index left = std::max<Index>(top - reach, 0);
    const Index width = std::min(top + height + reach, n) - left;
    multiply(f.block(top, left, height, width), t.basis.middleRows(left, width),
             half.middleRows(top, height));
  }
  return symmetric_product(t.basis.transpose(), half);
}

}  // namespace riemetric
