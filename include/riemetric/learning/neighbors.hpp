#pragma once

#include "riemetric/core/groups.hpp"
#include "riemetric/core/matrix.hpp"

namespace riemetric {

/// The positions of the k smallest distances, nearest first and the lowest position on a tie.
Indices nearest(const VectorView& distances, Index k);

/// For each row of distances to a labelled gallery, the commonest label of the k nearest items.
/// The lowest label wins a tie.
Indices vote(const MatrixView& distances, Labels labels, Index k = 1);

}  // namespace riemetric
