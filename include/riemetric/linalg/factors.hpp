#pragma once

#include <functional>
#include <numbers>
#include <string_view>

#include "riemetric/core/matrix.hpp"

namespace riemetric {

/// The Cholesky factors Lᵢ of positive definite matrices Xᵢ, laid out for the SIMD lanes, and
/// functions of the whitened matrices W Xᵢ Wᵀ.
///
/// Whitening multiplies condition numbers. Past about 10⁷, a result comes from the singular values
/// of W Lᵢ instead, which loses half as many digits.
class Factors {
 public:
  /// Throws InputError "`what` <index> ..." for the first matrix that is not finite, symmetric and
  /// positive definite. The units of its channels do not affect that.
  Factors(BatchView matrices, std::string_view what);
  /// The same for matrices that are never all in memory: source(begin, end) makes those ones.
  Factors(Index count, Index order, const std::function<MatrixBatch(Index, Index)>& source,
          std::string_view what);
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Index order() const { return order_; }

  [[nodiscard]] Matrix factor(Index i) const;
  [[nodiscard]] Matrix inverse_factor(Index i) const;
  [[nodiscard]] MatrixBatch factors() const;
  [[nodiscard]] MatrixBatch inverse_factors() const;
  /// Each Xᵢ⁻¹.
  [[nodiscard]] MatrixBatch inverses() const;
  [[nodiscard]] Vector log_determinants() const;

  enum class Measure {
    log_norm,  ///< ‖log W X Wᵀ‖², the squared affine-invariant distance.
    trace      ///< tr W X Wᵀ
  };

  /// The measure of each matrix from `first` on. Earlier entries are unspecified.
  [[nodiscard]] Vector measure(Measure measure, const Matrix& whitener, Index first = 0) const;

  /// The same, with W the inverse factor of the matching matrix in `partners`.
  [[nodiscard]] Vector measure(Measure measure, const Factors& partners) const;

  /// The half-vector of each log W Xᵢ Wᵀ.
  [[nodiscard]] Matrix log_vectors(const Matrix& whitener,
                                   double off_diagonal = std::numbers::sqrt2) const;

  struct LogSum {
    Matrix sum;            ///< Σ wᵢ log W Xᵢ Wᵀ
    double squared_norms;  ///< Σ wᵢ ‖log W Xᵢ Wᵀ‖²
  };
  [[nodiscard]] LogSum log_sum(const Matrix& whitener, const Vector& weights) const;

 private:
  class Whitening;

  Factors(Index count, Index order);
  void copy_factor(Index i, double* target) const;
  void fill(BatchView part, Index first, std::string_view what);
  [[nodiscard]] double* entry(Index item, Index row, Index column) const;
  [[nodiscard]] MatrixBatch invert(bool whole) const;

  Index count_;
  Index order_;
  Index lanes_;  ///< 1 where LAPACK serves better than the lanes.
  Matrix storage_;
  double* data_;
};

}  // namespace riemetric
