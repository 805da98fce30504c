#include "riemetric/core/features.hpp"

#include <cmath>

#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {

void require_finite_rows(const FeatureView& features, std::string_view what) {
  parallel_for(features.rows(), grain_for(2.0 * features.cols()), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      // 0·x is NaN exactly when x is not finite, and a sum vectorises where allFinite does not.
      if (features.visit([&](auto x) { return std::isnan((0 * x.row(i)).sum()); })) {
        fail(what, " ", i, " contains NaN or infinity; remove or replace those values");
      }
    }
  });
}

Vector finite_mean(const FeatureView& features, std::string_view what) {
  constexpr Index kColumns = 2048;
  Vector sum = Vector::Zero(features.cols());
  parallel_for(features.cols(), kColumns, [&](Index begin, Index end) {
    features.visit([&](auto x) {
      for (Index i = 0; i < x.rows(); ++i) {
        sum.segment(begin, end - begin) +=
            x.row(i).segment(begin, end - begin).template cast<double>();
      }
    });
  });
  if (!sum.allFinite()) {
    require_finite_rows(features, what);
    fail(what, "s are too large to add up; scale the features down");
  }
  return sum / features.rows();
}

}  // namespace riemetric
