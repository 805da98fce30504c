#include "riemetric/linalg/outer_sum.hpp"

#include <algorithm>
#include <cmath>

#include "riemetric/linalg/products.hpp"

namespace riemetric {

OuterSum::OuterSum(Index order)
    : sum_(allocate(order, order)), block_(std::clamp<Index>(order, 64, 512), order) {
  sum_.setZero();
}

void OuterSum::add(const MatrixView& vectors, double weight) {
  if (weight == 0) return;
  const double root = std::sqrt(std::abs(weight));
  for (Index k = 0; k < vectors.rows(); ++k) {
    if (positives_ + negatives_ == block_.rows()) flush();
    block_.row(weight > 0 ? positives_++ : block_.rows() - ++negatives_) = root * vectors.row(k);
  }
}

void OuterSum::flush() {
  if (positives_ > 0) add_gram(block_.topRows(positives_).transpose(), sum_, 1.0);
  if (negatives_ > 0) add_gram(block_.bottomRows(negatives_).transpose(), sum_, -1.0);
  positives_ = negatives_ = 0;
}

Matrix OuterSum::finish() {
  flush();
  mirror_lower(sum_);
  return std::move(sum_);
}

Matrix weighted_outer_sum(const MatrixView& vectors, const VectorView& weights) {
  OuterSum sum(vectors.cols());
  for (Index k = 0; k < weights.size(); ++k) sum.add(vectors.middleRows(k, 1), weights[k]);
  return sum.finish();
}

}  // namespace riemetric
