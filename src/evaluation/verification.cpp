#include "riemetric/evaluation/verification.hpp"

#include <algorithm>
#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/core/features.hpp"
#include "riemetric/core/groups.hpp"

namespace riemetric {

VerificationScores evaluate_verification(const MatrixView& distances, Labels same, Labels folds) {
  const Index pairs = distances.cols();
  require_label_count(same, pairs, "evaluate_verification: same");
  if (!folds.empty()) require_label_count(folds, pairs, "evaluate_verification: folds");
  if (!distances.allFinite())
    require_finite_rows(Matrix(distances.transpose()), "the distance of pair");
  const std::vector<Indices> groups =
      folds.empty() ? std::vector<Indices>{all_indices(pairs)} : group_by(folds);
  const Index count = std::ssize(groups);
  if (distances.rows() != 1 && distances.rows() != count) {
    fail("evaluate_verification: there are ", distances.rows(), " rows of distances for ", count,
         " folds; give one row, or one for each fold");
  }
  VerificationScores scores;
  scores.fold_accuracies = scores.fold_thresholds = Vector::Zero(count);
  Vector held_out(pairs);
  const auto row_of = [&](Index f) { return distances.row(distances.rows() == 1 ? 0 : f); };
  for (Index f = 0; f < count; ++f) held_out(groups[f]) = row_of(f)(groups[f]);
  scores.roc = roc_curve(held_out, same);
  for (Index f = 0; f < count; ++f) {
    Indices training;
    Indices training_same;
    for (Index k = 0; count > 1 && k < pairs; ++k) {
      if (folds[k] == folds[groups[f].front()]) continue;
      training.push_back(k);
      training_same.push_back(same[k]);
    }
    const double threshold = count == 1
                                 ? best_threshold(scores.roc, same)
                                 : best_threshold(Vector(row_of(f)(training)), training_same);
    scores.fold_accuracies[f] = std::ranges::count_if(
        groups[f], [&](Index k) { return (held_out[k] <= threshold) == (same[k] == 1); });
    scores.fold_accuracies[f] /= groups[f].size();
    scores.fold_thresholds[f] = threshold;
  }
  scores.accuracy = scores.fold_accuracies.mean();
  const double squares = (scores.fold_accuracies.array() - scores.accuracy).square().sum();
  scores.standard_error = count > 1 ? std::sqrt(squares / (count - 1) / count) : 0;
  scores.auc = area_under(scores.roc);
  scores.eer = equal_error_rate(scores.roc);
  return scores;
}

}  // namespace riemetric
