#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>

#include "core/dispatch.hpp"
#include "linalg/batching.hpp"
#include "linalg/kernels/factor_kernels.hpp"
#include "linalg/tridiagonal_route.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/factors.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

Vector logs_of_squares(const Vector& singular_values) {
  Vector logs = 2 * singular_values.array().log();
  if (!logs.allFinite()) fail("two matrices differ by more than float64 can hold; rescale them");
  return logs;
}

/// ‖log G Gᵀ‖². The eigenvalues are cheaper than the singular values, and tried first if `fresh`.
double log_norm(const Matrix& g, bool fresh) {
  if (const Matrix whitened = gram(g); fresh && whitened.allFinite()) {
    const Vector values = symmetric_eigenvalues(whitened);
    if (values[0] > 1e-7 * values.maxCoeff()) return values.array().log().square().sum();
  }
  return logs_of_squares(singular_values(g)).squaredNorm();
}

Matrix log_of_outer_product(const Matrix& g, bool fresh) {
  if (fresh) {
    if (auto logarithm = apply_through_tridiagonal(kLog, gram(g))) return std::move(*logarithm);
  }
  const SingularSystem system = svd(g);
  return weighted_outer_sum(system.left, logs_of_squares(system.values));
}

}  // namespace

/// One pass over the factors: the lanes first, and LAPACK for what they decline.
class Factors::Whitening {
 public:
  Whitening(const Factors& factors, Whitened result, const Matrix& whitener,
            const Factors* partners = nullptr)
      : factors_(factors), whitener_(whitener), partners_(partners) {
    const Index n = factors.order_;
    job_.result = result;
    job_.whitener_is_lower = true;
    if (partners != nullptr) return;
    if (whitener.rows() != n || whitener.cols() != n) {
      fail("the reference matrix is ", whitener.rows(), "×", whitener.cols(),
           ", but the others are ", n, "×", n, "; use the same channels");
    }
    padded_ = Matrix::Zero(n + 1, (n + 3) / 4 * 4);
    padded_.topLeftCorner(n, n) = whitener;
    job_.whitener = padded_.data();
    job_.whitener_is_lower = whitener.isLowerTriangular(0);
  }

  /// Fills a row of `values` for each matrix from `first` on, and returns the sum, if one is made.
  Matrix run(Index first, MatrixSpan values, const double* weights = nullptr,
             double off_diagonal = 0) {
    const Index n = factors_.order_;
    const Index order_of_sum = weights == nullptr ? 0 : n;
    job_.off_diagonal = off_diagonal;
    const Index start = group_start(first);
    // A row of small distances is too short to be worth sharing out.
    if (weights == nullptr && factors_.count_ - start <= grain_for((n + 20.0) * n * n)) {
      Matrix none;
      if (first < factors_.count_) run_range(first, factors_.count_, values, nullptr, none);
      return none;
    }
    std::mutex mutex;
    std::map<Index, std::pair<Index, Matrix>> waiting;  // begin → (end, sum)
    Matrix total = Matrix::Zero(order_of_sum, order_of_sum);
    Index summed = 0;
    for_each_group(factors_.count_ - start, n, [&](Index begin, Index end) {
      Matrix sum = Matrix::Zero(order_of_sum, order_of_sum);
      run_range(std::max(start + begin, first), start + end, values, weights, sum);
      if (weights == nullptr) return;
      // Adding in order keeps the result the same for any thread count.
      const std::scoped_lock lock(mutex);
      waiting.try_emplace(begin, end, std::move(sum));
      for (; !waiting.empty() && waiting.begin()->first == summed; waiting.erase(waiting.begin())) {
        summed = waiting.begin()->second.first;
        total += waiting.begin()->second.second;
      }
    });
    mirror_lower(total);
    return total;
  }

 private:
  [[nodiscard]] Index group_start(Index item) const { return item - item % factors_.lanes_; }

  void run_range(Index first, Index end, MatrixSpan values, const double* weights,
                 Matrix& sum) const {
    const Index begin = group_start(first);
    const auto done = std::make_unique<bool[]>(end - begin);
    const bool fresh =
        factors_.lanes_ == 1 || !suits_lanes(SpectralMap::Kind::log, factors_.order_, end - first);
    if (!fresh) {
      WhitenedJob job = job_;
      job.factors = {factors_.entry(begin, 0, 0), end - begin, static_cast<int>(factors_.order_)};
      job.partners = partners_ == nullptr ? nullptr : partners_->entry(begin, 0, 0);
      job.values = values.row(begin).data();
      job.done = done.get();
      job.weights = weights == nullptr ? nullptr : weights + begin;
      job.sum = sum.data();
      dispatch([&](auto set) { whitened_kernel<set>(job); });
    }
    for (Index i = first; i < end; ++i) {
      if (done[i - begin]) continue;
      Matrix g = factors_.factor(i);
      if (partners_ != nullptr) {
        solve_lower(partners_->factor(i), Solve::left, g);
      } else {
        g = product(whitener_, g);
      }
      if (job_.result == Whitened::squared_norm) {
        values(i, 0) = g.squaredNorm();
      } else if (job_.result == Whitened::log_norm) {
        values(i, 0) = log_norm(g, fresh);
      } else if (const Matrix logarithm = log_of_outer_product(g, fresh); weights == nullptr) {
        values.row(i) = upper(as_batch(logarithm), job_.off_diagonal);
      } else {
        values(i, 0) = logarithm.squaredNorm();
        sum += weights[i] * logarithm;
      }
    }
  }

  const Factors& factors_;
  const Matrix& whitener_;
  const Factors* partners_;
  Matrix padded_;
  WhitenedJob job_{};
};

namespace {

Whitened result_for(Factors::Measure measure) {
  return measure == Factors::Measure::trace ? Whitened::squared_norm : Whitened::log_norm;
}

Eigen::Map<Matrix> as_column(Vector& values) { return {values.data(), values.size(), 1}; }

}  // namespace

Vector Factors::measure(Measure measure, const Matrix& whitener, Index first) const {
  Vector values = Vector::Zero(count_);
  Whitening(*this, result_for(measure), whitener).run(first, as_column(values));
  return values;
}

Vector Factors::measure(Measure measure, const Factors& partners) const {
  if (partners.count_ != count_ || partners.order_ != order_)
    fail("the two batches differ in shape");
  Vector values(count_);
  const Matrix none;
  Whitening(*this, result_for(measure), none, &partners).run(0, as_column(values));
  return values;
}

Matrix Factors::log_vectors(const Matrix& whitener, double off_diagonal) const {
  Matrix vectors = allocate(count_, order_ * (order_ + 1) / 2);
  Whitening(*this, Whitened::log_vector, whitener).run(0, vectors, nullptr, off_diagonal);
  return vectors;
}

Factors::LogSum Factors::log_sum(const Matrix& whitener, const Vector& weights) const {
  if (weights.size() != count_)
    fail("there are ", weights.size(), " weights for ", count_, " matrices");
  Vector norms(count_);
  Matrix sum =
      Whitening(*this, Whitened::log_sum, whitener).run(0, as_column(norms), weights.data());
  return {std::move(sum), norms.dot(weights)};
}

}  // namespace riemetric
