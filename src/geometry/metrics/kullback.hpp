// The term tr B⁻¹A − n, which both Kullback-Leibler divergences have.
#pragma once

#include "geometry/metrics/common.hpp"

namespace riemetric {

/// For each pair.
Vector trace_excess(const Factors& a, const Factors& b);

/// For each A, as a row, and each B.
Matrix all_trace_excesses(BatchView a, const Factors& b);

}  // namespace riemetric
