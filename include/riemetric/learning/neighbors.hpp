#pragma once

#include "riemetric/core/groups.hpp"
#include "riemetric/core/matrix.hpp"

namespace riemetric {

/// The positions of the k smallest distances, nearest first and the lowest position on a tie.
Indices nearest(const VectorView& distances, Index k);

/// For each row of distances to a labelled gallery, the commonest label of the k nearest items.
/// The lowest label wins a tie.
Indices vote(const MatrixView& distances, Labels labels, Index k = 1);

/// A score for each label from 0 up, which is largest for the winner of `vote`: the negated
/// distance to the label's nearest item for k = 1, and else its share of the votes.
Matrix class_scores(const MatrixView& distances, Labels labels, Index k = 1);

/// The softmax of −d² over the k nearest items, summed by label: (rows, largest label + 1).
/// Labels are not negative.
Matrix class_probabilities(const MatrixView& distances, Labels labels, Index k);

/// At most 128 of a fold's held-out items, evenly spaced. Each is compared with all the rest, so
/// this keeps cross-validation linear in the items.
Indices probes_among(const Indices& held);

}  // namespace riemetric
