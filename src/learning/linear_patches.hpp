#pragma once

#include <vector>

#include "riemetric/core/groups.hpp"

namespace riemetric {

/// Cuts frames into nearly linear patches by divisive clustering. A patch's non-linearity is the
/// mean ratio of its graph distances to its straight ones. The worst patch is split until all are
/// at most `nonlinearity`, or there are `most`.
std::vector<Indices> linear_patches(const Matrix& frames, double nonlinearity, Index most);

}  // namespace riemetric
