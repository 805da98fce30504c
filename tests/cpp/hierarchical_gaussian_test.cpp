#include "riemetric/descriptors/hierarchical_gaussian.hpp"

#include <array>

#include "riemetric/descriptors/lomo.hpp"
#include "support.hpp"

namespace riemetric::testing {
namespace {

RIEMETRIC_ON_EVERY_SET(Hierarchy);

Image check_image(Index height = 128, Index width = 48) {
  Image image{{}, height, width, 3};
  for (Index y = 0; y < height; ++y) {
    for (Index x = 0; x < width; ++x) {
      for (Index c = 0; c < 3; ++c) {
        image.pixels.push_back((3 * y + 2 * x + 70 * c + x * y * (c + 1) % 31) % 256);
      }
    }
  }
  return image;
}

/// Each row of `expected` is z[0], z[1], z[7], the last entry, the sum and the norm of one space.
void expect_check_values(const HierarchicalOptions& options, const Matrix& expected) {
  const Vector descriptor = describe(std::array{check_image().view()}, options);
  Index first = 0;
  Index space = 0;
  for (const Index length : block_lengths(options)) {
    const Vector z = descriptor.segment(first, length);
    const Vector found{{z[0], z[1], z[7], z[length - 1], z.sum(), z.norm()}};
    EXPECT_LT(difference(found, expected.row(space++)), 1e-5) << found;
    first += length;
  }
  EXPECT_EQ(space, expected.rows());
}

TEST_P(Hierarchy, Gog2016MatchesTheAuthorsProgram) {
  expect_check_values(gog_preset("2016"),
                      Matrix{{0.4277722, 0.6025957, -0.0866497, -4.8045822, -26.366752, 31.789522},
                             {0.1266351, 0.2771156, -0.0737594, -4.9511590, -25.519363, 32.102760},
                             {0.2147215, 0.4629543, -0.0048631, -5.1199427, -4.584424, 32.614348},
                             {1.0641838, 1.4241572, 0.0585614, -4.9980577, -128.60737, 30.975426}});
}

TEST_P(Hierarchy, Gog2020MatchesItsCheckValues) {
  expect_check_values(
      gog_preset("2020"),
      Matrix{{0.7879574, 1.1530853, -0.0455658, -5.3840488, -43.329677, 34.594108},
             {0.4444473, 0.8128799, -0.0372359, -5.3731911, -45.525870, 35.156963},
             {0.4303626, 0.7483961, 0.0100283, -5.4752270, -3.100591, 34.766507},
             {1.2723638, 1.7471947, 0.0378392, -5.4000449, -123.480374, 32.709794}});
}

TEST_P(Hierarchy, Zoz2020MatchesItsCheckValues) {
  HierarchicalOptions options;
  options.embedding = Embedding::zero_mean;
  expect_check_values(options,
                      Matrix{{1.0358184, 1.2817436, -0.0289390, 2.9499803, -121.586498, 29.124160},
                             {1.0974086, 1.4887716, -0.0332235, 2.4490937, -138.776099, 29.671736},
                             {1.1285130, 1.5707599, -0.0551650, 0.0723840, -117.384733, 29.071759},
                             {1.3373315, 1.4704420, 0.2181868, 0.6372498, -137.559547, 26.287556}});
}

TEST_P(Hierarchy, LomoTextureMatchesItsCheckValues) {
  const Vector descriptor = lomo(retinex(check_image()), check_image());
  EXPECT_EQ((descriptor.segment(20480, 3240).array() > 0).count(), 574);
  EXPECT_NEAR(descriptor.segment(20480, 3240).sum(), 20.34900033, 1e-7);
  EXPECT_NEAR(descriptor.tail(3240).sum(), 21.32698098, 1e-7);
  EXPECT_NEAR(descriptor.squaredNorm(), 3, 1e-12);
}

TEST_P(Hierarchy, OddSizesMatchTheBaselineSet) {
  HierarchicalOptions options;
  options.height = 37;
  options.width = 21;
  options.patch_size = 7;
  options.strips = 3;
  const Image image = check_image(90, 71);
  const Matrix found = describe(std::array{image.view()}, options);
  set_instruction_set("baseline");
  EXPECT_LT(difference(found, describe(std::array{image.view()}, options)), 1e-8);
}

TEST_P(Hierarchy, FlatAndTinyImagesAreFinite) {
  for (const std::uint8_t value : {0, 255}) {
    for (const char* preset : {"2016", "2020"}) {
      EXPECT_TRUE(describe(std::array{ImageView{&value, 1, 1, 1}}, gog_preset(preset)).allFinite());
    }
  }
}

}  // namespace
}  // namespace riemetric::testing
