#include "learning/xqda_subspace.hpp"

#include "support.hpp"

namespace riemetric::testing {
namespace {

/// Identities in 3 cameras, with features whose variances fall off as those of descriptors do.
struct People {
  People() {
    const Matrix looks = random_matrix(100, kFeatures, 2);
    for (Index i = 0; i < features.rows(); ++i) {
      identities.push_back(i * i % 199 % 100);
      cameras.push_back(i % 3);
      features.row(i) += 0.7 * looks.row(identities.back());
    }
    features *= Vector::LinSpaced(kFeatures, 1, kFeatures).cwiseInverse().asDiagonal();
    features.array() += 3;
  }

  static constexpr Index kFeatures = 1100;
  Matrix features = random_matrix(1000, kFeatures, 1);
  Indices identities;
  Indices cameras;
};

TEST(XqdaSubspace, HoldsTheDenseSolution) {
  const People people;
  const XqdaPairs pairs(people.features.rows(), people.identities, people.cameras);
  const XqdaOptions options{.regularization = 1e-4};
  const auto sample = people.features.topRows(40);
  const XqdaModel dense = fit_xqda(people.features, people.identities, people.cameras, options);
  const Matrix expected = pairwise_distance(dense, sample, sample);
  const Table<float> narrow = people.features.cast<float>();
  for (const FeatureView& features : {FeatureView(people.features), FeatureView(narrow)}) {
    const XqdaSubspace space = find_xqda_subspace(features, pairs, options, 950);
    ASSERT_TRUE(space.converged);
    const Matrix coordinates = space.coordinates(features);
    const XqdaModel model = fit_xqda(coordinates, people.identities, people.cameras, options);
    EXPECT_EQ(model.signs.size(), dense.signs.size());
    EXPECT_LT(difference(pairwise_distance(model, coordinates.topRows(40), coordinates.topRows(40)),
                         expected),
              (features.is_float32() ? 1e-3 : 1e-6) * expected.mean());
    EXPECT_LT(difference(pairs.same.scatter(coordinates) / pairs.same.count() +
                             1e-4 * Matrix::Identity(coordinates.cols(), coordinates.cols()),
                         space.intra),
              1e-6);
  }
}

TEST(XqdaSubspace, SaysWhenItGivesUp) {
  const People people;
  const XqdaPairs pairs(people.features.rows(), people.identities, {});
  EXPECT_FALSE(find_xqda_subspace(people.features, pairs, {.regularization = 1e-9}, 1).converged);
}

}  // namespace
}  // namespace riemetric::testing
