// log T ≈ c·I + Σ wₖ (T + sₖI)⁻¹ for one positive definite tridiagonal matrix per lane.
// Each inverse follows from an LDLᵀ recurrence in O(n²), and nothing iterates.
#pragma once

#include "linalg/kernels/householder.hpp"
#include "linalg/log_poles.hpp"

namespace riemetric::RIEMETRIC_SET {

struct SpectralBounds {
  Vec largest;           ///< At least the largest eigenvalue.
  Vec inverse_smallest;  ///< At least 1 / the smallest.
  Mask usable;           ///< Positive definite, finite, and far from underflow and overflow.
};

/// ‖T‖∞ and ‖T⁻¹‖∞. Making the off-diagonal of T negative turns T⁻¹ into |T⁻¹|, so one solve with
/// a vector of ones gives the second norm. Overwrites t.w and t.p.
RIEMETRIC_INLINE SpectralBounds spectral_bounds(const Tridiagonal& t, int n) {
  Vec pivot = t.diagonal[0];
  Vec forward = splat(1);
  Vec coupling{};
  Vec largest{};
  Mask positive = pivot > 0;
  for (int i = 0; i + 1 < n; ++i) {
    const Vec next_coupling = abs(t.below[i]);
    const Vec inverse = 1.0 / pivot;
    largest = max(largest, t.diagonal[i] + coupling + next_coupling);
    coupling = next_coupling;
    t.w[i] = coupling * inverse;
    t.p[i] = forward * inverse;
    forward = 1.0 + t.w[i] * forward;
    pivot = t.diagonal[i + 1] - coupling * coupling * inverse;
    positive &= pivot > 0;
  }
  largest = max(largest, t.diagonal[n - 1] + coupling);
  Vec row_sum = forward / pivot;
  Vec inverse_norm = row_sum;
  for (int i = n - 2; i >= 0; --i) {
    row_sum = t.p[i] + t.w[i] * row_sum;
    inverse_norm = max(inverse_norm, row_sum);
  }
  return {largest, inverse_norm, positive & (largest > 1 / kSafeNorm) & (largest < kSafeNorm)};
}

/// Each lane's own table, scaled to its spectrum and padded with zero weights. A lane's result
/// therefore does not depend on its neighbours.
struct LanePoles {
  Vec shift[kMostPoles];
  Vec weight[kMostPoles];
  Vec others[kMostPoles];
  Vec constant;
  int count;
};

/// Returns the lanes that some table covers.
RIEMETRIC_INLINE Mask choose_poles(const SpectralBounds& bounds, const LogTables& tables,
                                   LanePoles& poles) {
  // log x = log(x / scale) + exponent·ln 2, for the next power of two above the spectrum.
  constexpr Real kWhole = RealBits{1} << kMantissaBits, kBias = kIsFloat64 ? 1023 : 127;
  const Bits biased_exponent = (to_bits(bounds.largest) >> kMantissaBits) + 1;
  const Vec scale = from_bits(biased_exponent << kMantissaBits);
  const Vec exponent = from_bits(biased_exponent | to_bits(splat(kWhole))) - (kWhole + kBias);
  const Vec condition = scale * bounds.inverse_smallest;

  const Mask covered =
      bounds.usable & (condition <= splat(tables.tables[tables.count - 1].condition));
  poles.count = 0;
  poles.constant = Vec{};
  Mask waiting = covered;
  for (int index = tables.count - 1; index >= 0; --index) {
    const Mask chosen =
        index == 0 ? waiting : waiting & (condition > splat(tables.tables[index - 1].condition));
    if (!any(chosen)) continue;
    waiting &= ~chosen;
    const LogTable& table = tables.tables[index];
    if (poles.count == 0) {
      poles.count = table.count;
      for (int k = 0; k < table.count; ++k) {
        poles.shift[k] = splat(table.poles[k].shift) * scale;
        poles.weight[k] = splat(table.poles[k].weight) * scale;
        poles.others[k] = splat(table.poles[k].others);
      }
    } else {
      for (int k = 0; k < table.count; ++k) {
        poles.shift[k] = chosen ? splat(table.poles[k].shift) * scale : poles.shift[k];
        poles.weight[k] = chosen ? splat(table.poles[k].weight) * scale : poles.weight[k];
        poles.others[k] = chosen ? splat(table.poles[k].others) : poles.others[k];
      }
      for (int k = table.count; k < poles.count; ++k) {
        poles.weight[k] = chosen ? Vec{} : poles.weight[k];
      }
    }
    poles.constant =
        chosen ? splat(table.constant) + exponent * splat(0.6931471805599453) : poles.constant;
    if (!any(waiting)) break;
  }
  return covered;
}

/// F = c·I + Σ wₖ Xₖ with Xₖ = (T + sₖI)⁻¹. `work` holds 2·n·kMostPoles vectors.
///
/// For pivots dᵢ and ratios rᵢ = −T(i+1, i) / dᵢ,
///   X(i, i) = 1/dᵢ + rᵢ² X(i+1, i+1)   and   X(i, j) = rⱼ X(i, j+1) for j < i.
RIEMETRIC_INLINE void sum_resolvents(const Tridiagonal& t, int n, const LanePoles& poles,
                                     Vec* __restrict f, Vec* __restrict work) {
  constexpr int kBlock = kPoleBlock;
  const std::ptrdiff_t block_size = 2 * kBlock * n;
  const auto inverse_pivots = [&](int block, int i) {
    return work + block * block_size + 2 * kBlock * i;
  };
  const int blocks = poles.count / kBlock;

  // Row by row over all poles, so that the divisions overlap.
  for (int i = 0; i < n; ++i) {
    const Vec diagonal = t.diagonal[i];
    const Vec above = i > 0 ? -t.below[i - 1] : Vec{};
    for (int block = 0; block < blocks; ++block) {
      Vec* inverse = inverse_pivots(block, i);
      for (int k = 0; k < kBlock; ++k) {
        Vec pivot = diagonal + poles.shift[block * kBlock + k];
        if (i > 0) {
          const Vec ratio = above * inverse[k - 2 * kBlock];
          inverse[k - kBlock] = ratio;
          pivot -= ratio * above;
        }
        inverse[k] = 1.0 / pivot;
      }
    }
  }

  for (std::ptrdiff_t entry = 0; entry < triangle(n); ++entry) f[entry] = Vec{};
  for (int block = 0; block < blocks; ++block) {
    const Vec* weight = poles.weight + block * kBlock;
    Vec on_diagonal[kBlock] = {};
    for (int i = n - 1; i >= 0; --i) {
      const Vec* inverse = inverse_pivots(block, i);
      Vec* row = f + triangle(i);
      Vec x[kBlock];
      for (int k = 0; k < kBlock; ++k) {
        x[k] = weight[k] * inverse[k];
        if (i < n - 1) x[k] += inverse[kBlock + k] * inverse[kBlock + k] * on_diagonal[k];
        on_diagonal[k] = x[k];
      }
      row[i] += (x[0] + x[1]) + (x[2] + x[3]);
      for (int j = i - 1; j >= 0; --j) {
        const Vec* ratio = inverse_pivots(block, j) + kBlock;
        for (int k = 0; k < kBlock; ++k) x[k] *= ratio[k];
        row[j] += (x[0] + x[1]) + (x[2] + x[3]);
      }
    }
  }
  for (int i = 0; i < n; ++i) f[triangle(i) + i] += poles.constant;
}

/// ‖F‖² without forming F, in O(n) per pole. By partial fractions,
///   (c + Σ wₖXₖ)² = c² + Σ 2wₖ(c + othersₖ) Xₖ + Σ wₖ² Xₖ²,
/// and tr X and −tr X² are the first two derivatives of log det(T + sI) = Σ log dᵢ.
/// The terms cancel, so the error is about n·c²·ε.
RIEMETRIC_INLINE Vec squared_norm_from_traces(const Tridiagonal& t, int n, const LanePoles& poles) {
  // For each pole: 1/d, d′/d and 2(d′/d)² − d″/d of the last pivot, and the two traces.
  Vec inverse[kMostPoles], slope[kMostPoles], bend[kMostPoles], first[kMostPoles],
      second[kMostPoles];
  for (int k = 0; k < poles.count; ++k)
    inverse[k] = slope[k] = bend[k] = first[k] = second[k] = Vec{};
  for (int i = 0; i < n; ++i) {
    const Vec diagonal = t.diagonal[i];
    const Vec coupling = i > 0 ? t.below[i - 1] * t.below[i - 1] : Vec{};
    for (int k = 0; k < poles.count; ++k) {
      const Vec removed = coupling * inverse[k];
      const Vec reciprocal = inverse[k] = 1.0 / (diagonal + poles.shift[k] - removed);
      const Vec u = slope[k] = (1.0 + removed * slope[k]) * reciprocal;
      const Vec term = u * u + removed * bend[k] * reciprocal;
      bend[k] = term + u * u;
      first[k] += u;
      second[k] += term;
    }
  }
  Vec total = splat(n) * poles.constant * poles.constant;
  for (int k = 0; k < poles.count; ++k) {
    total += poles.weight[k] *
             (2 * (poles.constant + poles.others[k]) * first[k] + poles.weight[k] * second[k]);
  }
  return total;
}

}  // namespace riemetric::RIEMETRIC_SET
