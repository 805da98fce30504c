#include "riemetric/learning/neighbors.hpp"
#include "riemetric/retrieval/gallery.hpp"
#include "support.hpp"

namespace riemetric::testing {
namespace {

RIEMETRIC_ON_EVERY_SET(Search);

TEST_P(Search, EqualsAPlainLoop) {
  const Matrix items = random_matrix(301, 19, 1).cast<float>().cast<double>();
  std::vector<std::string> names(items.rows());
  for (Index i = 0; i < items.rows(); ++i) names[i] = std::to_string(i);
  Gallery gallery(Vector::Ones(19));
  gallery.add(items.topRows(200), Names(names).first(200));
  EXPECT_EQ(gallery.add(items, names), 101);
  for (const Index count : {1, 3, 20, 131}) {
    const Matrix queries = random_matrix(count, 19, 2).cast<float>().cast<double>();
    const Matches found = gallery.search(queries, 5);
    for (Index q = 0; q < count; ++q) {
      const Vector distances = (items.rowwise() - queries.row(q)).rowwise().squaredNorm();
      EXPECT_EQ(Indices(found.items.row(q).begin(), found.items.row(q).end()),
                nearest(distances, 5));
      EXPECT_NEAR(found.distances(q, 0), distances.minCoeff(), 1e-12);
    }
  }
  EXPECT_EQ(gallery.search(items.middleRows(7, 1), 1, RerankOptions{}).items(0, 0), 7);
}

}  // namespace
}  // namespace riemetric::testing
