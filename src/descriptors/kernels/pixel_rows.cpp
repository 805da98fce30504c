#include "descriptors/kernels/pixel_rows.hpp"

#include "descriptors/kernels/color.hpp"
#include "descriptors/pixel_tables.hpp"

namespace riemetric::RIEMETRIC_SET {

PixelRows::PixelRows(const HierarchyJob& job)
    : job_(job),
      half_size_(vectors_for((job.settings.width + 1) / 2)),
      shared_planes_(pixel_feature_count(job.settings, ColorSpace::rgb) - 2),
      planes_(shared_planes_ + 3 * job.space_count),
      rows_(job.settings.patch_size * planes_ * plane_size()),
      colors_(6 * plane_size()),
      inside_(plane_size()),
      luma_(sizeof(int) * (job.settings.height + 2) * (job.settings.width + 2)) {
  const int height = job.settings.height, width = job.settings.width;
  __builtin_memset(colors_, 0, 6 * plane_size() * sizeof(Vec));
  __builtin_memset(luma_.data(), 0, sizeof(int) * (height + 2) * (width + 2));
  __builtin_memset(inside_, 0, plane_size() * sizeof(Vec));
  for (int x = 0; x < width; ++x) inside_[x % 2 * half_size_ + x / 2 / kLanes][x / 2 % kLanes] = 1;
  for (int s = 0; s < job.space_count; ++s) needs_linear_ |= job.spaces[s] == ColorSpace::lab;
  const std::uint8_t* pixel = job.rgb;
  for (int y = 0; y < height; ++y) {
    int* luma = luma_row(y);
    // BT.601 studio-swing luma less its offset of 16, in integers so that halves round up.
    for (int x = 0; x < width; ++x, pixel += 3) {
      luma[x] = (219 * (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) + 127500) / 255000;
    }
  }
}

int* PixelRows::luma_row(int y) const {
  return static_cast<int*>(luma_.data()) + (y + 1) * (job_.settings.width + 2) + 1;
}

void PixelRows::compute(int y) {
  const int size = job_.settings.patch_size;
  Vec* planes = slot((y + size) % size);
  const bool inside = y >= 0 && y < job_.settings.height;
  __builtin_memset(planes, 0, (inside ? shared_planes_ : planes_) * plane_size() * sizeof(Vec));
  if (!inside) return;
  gather(y, planes);
  convert_colors(planes);
}

void PixelRows::gather(int y, Vec* planes) const {
  const PixelTables& tables = pixel_tables();
  const int width = job_.settings.width;
  const std::ptrdiff_t plane = plane_size() * kLanes;
  const int *luma = luma_row(y), *above = luma_row(y - 1), *below = luma_row(y + 1);
  const std::uint8_t* rgb = job_.rgb + 3 * y * width;
  auto* features = reinterpret_cast<Real*>(planes);
  auto* colors = reinterpret_cast<Real*>(static_cast<Vec*>(colors_));
  const auto for_pixels = [&](const auto& visit) {
    for (int x = 0; x < width; x += 2) visit(x, x / 2);
    for (int x = 1; x < width; x += 2) visit(x, x / 2 + plane / 2);
  };
  const int sides = job_.settings.symmetric ? 0 : 1;
  for_pixels([&](int x, std::ptrdiff_t place) {
    const int gx = luma[x + 1] - luma[x - 1], gy = above[x] - below[x];
    const int ax = __builtin_abs(gx), ay = __builtin_abs(gy);
    // The bins are centred on gy < 0, gx < 0, gy > 0 and gx > 0. A mirror swaps the second
    // and the fourth, so a symmetric descriptor joins them.
    features[(2 + 2 * static_cast<int>(gy > 0)) * plane + place] = tables.gradient_share[ay][ax];
    features[(3 + 2 * (sides & static_cast<int>(gx > 0))) * plane + place] =
        tables.gradient_share[ax][ay];
    for (int c = 0; c < 3; ++c) colors[c * plane + place] = rgb[3 * x + c];
  });
  if (needs_linear_) {
    for_pixels([&](int x, std::ptrdiff_t place) {
      for (int c = 0; c < 3; ++c) colors[(3 + c) * plane + place] = tables.linear[rgb[3 * x + c]];
    });
  }
  if (job_.settings.extra_feature == ExtraFeature::laplacian) {
    for_pixels([&](int x, std::ptrdiff_t place) {
      const int around = luma[x + 1] + luma[x - 1] + above[x] + below[x];
      features[5 * plane + place] = (around - 4 * luma[x]) * (Real{1} / 235);
    });
  } else if (job_.settings.extra_feature == ExtraFeature::off_centre) {
    for_pixels([&](int x, std::ptrdiff_t place) {
      features[5 * plane + place] = __builtin_abs(2 * x - width + 1) * (Real{0.5} / width);
    });
  }
  const Vec height = splat((y + 1.0) / job_.settings.height);
  for (std::ptrdiff_t t = 0; t < plane_size(); ++t) {
    planes[t] = inside_[t];
    planes[plane_size() + t] = inside_[t] * height;
  }
}

void PixelRows::convert_colors(Vec* planes) const {
  const std::ptrdiff_t plane = plane_size();
  for (int s = 0; s < job_.space_count; ++s) {
    const ColorSpace space = job_.spaces[s];
    Vec* target = planes + (shared_planes_ + 3 * s) * plane;
    for (std::ptrdiff_t t = 0; t < plane; ++t) {
      Color color;
      if (space == ColorSpace::lab) {
        for (int c = 0; c < 3; ++c) color.channel[c] = colors_[(3 + c) * plane + t];
        color = lab(color);
      } else {
        for (int c = 0; c < 3; ++c) color.channel[c] = colors_[c * plane + t] * splat(1.0 / 255);
        if (space == ColorSpace::hsv) color = hsv(color);
        if (space == ColorSpace::nrng) color = nrng(color);
      }
      for (int c = 0; c < 3; ++c) target[c * plane + t] = color.channel[c] * planes[t];
    }
  }
}

}  // namespace riemetric::RIEMETRIC_SET
