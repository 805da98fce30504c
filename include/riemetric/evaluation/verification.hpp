#pragma once

#include "riemetric/learning/threshold.hpp"

namespace riemetric {

/// Rates are in 0..1.
struct VerificationScores {
  double accuracy = 0;        ///< The mean over folds.
  double standard_error = 0;  ///< Of that mean.
  double auc = 0;             ///< Of the curve over all pairs.
  double eer = 0;
  Vector fold_accuracies;
  Vector fold_thresholds;
  RocCurve roc;

  static constexpr auto fields() {
    using Self = VerificationScores;
    return std::tuple{field("accuracy", &Self::accuracy),
                      field("standard_error", &Self::standard_error),
                      field("auc", &Self::auc),
                      field("eer", &Self::eer),
                      field("fold_accuracies", &Self::fold_accuracies),
                      field("fold_thresholds", &Self::fold_thresholds),
                      field("roc", &Self::roc)};
  }
};

/// Scores the distances of pairs, where `same` is 1 for one identity and 0 otherwise.
///
/// Each fold is decided by the threshold that is best on the other folds. `distances` has one row,
/// or a row for each fold, in ascending order of label, from a model trained without that fold.
/// Without folds, the threshold is the best one on the pairs themselves, which is optimistic.
VerificationScores evaluate_verification(const MatrixView& distances, Labels same,
                                         Labels folds = {});

}  // namespace riemetric
