#pragma once

#include "riemetric/core/matrix.hpp"

namespace riemetric {

enum class Among { anyone, same_label, other_labels };

/// Entry (i, j) is 1 if j is one of the k nearest to i among those eligible, i excluded, and else
/// 0. With `mutual`, (j, i) is then 1 too.
Matrix neighbor_graph(const Matrix& distances, Index k, Among among, Labels labels, bool mutual);

}  // namespace riemetric
