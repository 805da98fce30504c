#include "riemetric/descriptors/image_frames.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {
namespace {

Image converted(ImageView image, bool color) {
  const Index count = image.height * image.width;
  if (color || image.channels == 1) return resize(image, image.height, image.width);
  Image grey{std::vector<std::uint8_t>(count), image.height, image.width, 1};
  for (Index i = 0; i < count; ++i) {
    const std::uint8_t* rgb = image.pixels + 3 * i;
    grey.pixels[i] = (299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000;
  }
  return grey;
}

/// Maps each value to its rank, with the darkest at 0 and the brightest at 255.
void equalize(Image& image) {
  const Index count = image.height * image.width;
  for (Index c = 0; c < image.channels; ++c) {
    const auto value = [&](Index i) -> std::uint8_t& {
      return image.pixels[i * image.channels + c];
    };
    std::array<Index, 256> at_most{};
    for (Index i = 0; i < count; ++i) ++at_most[value(i)];
    std::partial_sum(at_most.begin(), at_most.end(), at_most.begin());
    const Index darkest = *std::ranges::upper_bound(at_most, 0);
    const Index spread = count - darkest;
    for (Index i = 0; spread > 0 && i < count; ++i) {
      value(i) = (255 * (at_most[value(i)] - darkest) + spread / 2) / spread;
    }
  }
}

}  // namespace

Table<std::uint8_t> to_frames(Images images, const FrameOptions& options) {
  constexpr Index kLargestSide = 4096;
  require_images(images, "Frames");
  if (std::min(options.height, options.width) < 1 ||
      std::max(options.height, options.width) > kLargestSide) {
    fail("the frame size must be from 1 to ", kLargestSide, " on each side, not ", options.height,
         "×", options.width);
  }
  Table<std::uint8_t> frames(images.size(),
                             options.height * options.width * (options.color ? 3 : 1));
  parallel_for(frames.rows(), 16, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      Image image = converted(images[i], options.color);
      if (options.equalize) equalize(image);
      image = (options.color ? resize_to_rgb : resize)(image.view(), options.height, options.width);
      std::ranges::copy(image.pixels, frames.row(i).data());
    }
  });
  return frames;
}

}  // namespace riemetric
