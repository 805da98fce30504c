#include "linalg/tridiagonal_route.hpp"

#include <algorithm>
#include <cmath>

#include "core/dispatch.hpp"
#include "linalg/kernels/batch_kernels.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// f(T) times the basis.
std::optional<Matrix> logarithm(const TridiagonalForm& t) {
  Matrix f = allocate(t.diagonal.size(), t.diagonal.size());
  const bool done = dispatch([&](auto set) {
    return tridiagonal_log_kernel<set>(t.diagonal.data(), t.below.data(), f.rows(), f.data());
  });
  if (!done) return std::nullopt;
  mirror_lower(f);
  return product(f, t.basis);
}

/// Taylor's series about the bottom of the spectrum has no cancellation, and its k-th term has
/// only k diagonals on each side.
std::optional<Matrix> exponential(const TridiagonalForm& t) {
  constexpr double kWidestSpectrum = 40;
  const Index n = t.diagonal.size();
  Vector coupling = Vector::Zero(n + 1);
  coupling.segment(1, n - 1) = t.below;
  const Vector radius = coupling.head(n).cwiseAbs() + coupling.tail(n).cwiseAbs();
  const double bottom = (t.diagonal - radius).minCoeff();
  const double width = (t.diagonal + radius).maxCoeff() - bottom;
  if (!(width < kWidestSpectrum && std::abs(bottom) < 600)) return std::nullopt;
  Index degree = 0;
  for (double term = 1; term > 1e-17 * std::exp(width / 2);) term *= width / ++degree;

  // Horner's rule on the lower band: band(d + 1, j + 1) holds F(j + d, j), inside a border of
  // zeros.
  const Index reach = std::min(degree, n - 1);
  Matrix band = Matrix::Zero(reach + 3, n + 2);
  Matrix next = band;
  band.row(1).segment(1, n).setOnes();
  for (Index k = degree; k >= 1; --k) {
    band.row(0).segment(2, n - 1) = band.row(2).segment(1, n - 1);
    for (Index d = 0; d <= std::min(degree - k + 1, reach); ++d) {
      const auto part = [&](Index row) { return band.row(row).segment(1, n - d).array(); };
      next.row(d + 1).segment(1, n - d) = (coupling.segment(d, n - d).array() * part(d) +
                                           (t.diagonal.tail(n - d).array() - bottom) * part(d + 1) +
                                           coupling.tail(n - d).array() * part(d + 2)) *
                                              (1.0 / k) +
                                          (d == 0 ? 1.0 : 0.0);
    }
    band.swap(next);
  }
  constexpr Index kRows = 48;
  Matrix result = allocate(n, n);
  for (Index top = 0; top < n; top += kRows) {
    const Index height = std::min(kRows, n - top);
    const Index left = std::max<Index>(top - reach, 0);
    const Index span = std::min(top + height + reach, n) - left;
    const Matrix f = Matrix::NullaryExpr(height, span, [&](Index row, Index column) {
      const Index d = std::abs(top + row - left - column);
      return d > reach ? 0 : band(d + 1, std::min(top + row, left + column) + 1);
    });
    multiply(f, t.basis.middleRows(left, span), result.middleRows(top, height), std::exp(bottom));
  }
  return result;
}

}  // namespace

std::optional<Matrix> apply_through_tridiagonal(SpectralMap map, const Matrix& a) {
  const bool is_log = map.kind == SpectralMap::Kind::log;
  if (!is_log && map.kind != SpectralMap::Kind::exp) return std::nullopt;
  const TridiagonalForm t = tridiagonal_form(a);
  const auto half = is_log ? logarithm(t) : exponential(t);
  if (!half) return std::nullopt;
  return symmetric_product(t.basis.transpose(), *half);
}

}  // namespace riemetric
