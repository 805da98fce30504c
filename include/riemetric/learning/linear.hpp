// An affine map, which is what scikit-learn's scalers, PCA and linear classifiers compute once they
// are fitted. Python's `save` writes them in this form.
#pragma once

#include "riemetric/core/features.hpp"
#include "riemetric/core/groups.hpp"
#include "riemetric/core/record.hpp"

namespace riemetric {

/// x becomes weights · ((x − center) ∘ factors) + offset.
struct LinearModel {
  Vector center;
  Vector factors;
  Matrix weights;  ///< (outputs, features), or empty for the identity.
  Vector offset;

  static constexpr std::string_view kType = "LinearModel";
  static constexpr int kVersion = 1;
  static constexpr auto fields() {
    using Self = LinearModel;
    return std::tuple{field("center", &Self::center), field("factors", &Self::factors),
                      field("weights", &Self::weights), field("offset", &Self::offset)};
  }
  void validate() const;
};

Matrix transform(const LinearModel& model, const MatrixView& features);

/// The position of the largest output. With one output, 1 where it is positive and else 0.
Indices predict(const LinearModel& model, const MatrixView& features);

}  // namespace riemetric
