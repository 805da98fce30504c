#include "descriptors/kernels/patch_moments.hpp"

namespace riemetric::RIEMETRIC_SET {

PatchMoments::PatchMoments(const PixelRows& pixels, int patch_size)
    : pixels_(pixels),
      patch_size_(patch_size),
      margin_(vectors_for(patch_size / 4 + 1)),
      padded_half_(margin_ + pixels.half_size()),
      columns_(2 * kOrder * padded_half_ + margin_),
      moments_(1 + pixels.half_size() * kEntries) {
  moments_[0] = Vec{};
  __builtin_memset(columns_, 0, (2 * kOrder * padded_half_ + margin_) * sizeof(Vec));
}

/// kSize is the patch size where it is known when compiling, or else 0.
template <int kSize>
void PatchMoments::sum_row(int row, int color_offset) const {
  const int size = kSize > 0 ? kSize : patch_size_;
  const int half = pixels_.half_size();
  const std::ptrdiff_t slot_stride = pixels_.slot(1) - pixels_.slot(0);
  const std::ptrdiff_t padded_half = padded_half_;
  const auto plane = [&](int feature) -> const Vec* {
    const int index = feature < pixels_.shared_planes() ? feature : feature + color_offset;
    return pixels_.slot(0) + index * pixels_.plane_size();
  };
  Vec* __restrict columns = columns_ + margin_;

  const Vec* left = plane(row);
  for (int other = 0; other <= row; ++other) {
    const Vec* right = plane(other);
    for (int parity = 0; parity < 2; ++parity) {
      Vec* target = columns + (2 * other + parity) * padded_half;
      for (int t = 0; t < half; ++t) {
        const std::ptrdiff_t at = parity * half + t;
        Vec total = left[at] * right[at];
        for (int y = 1; y < size; ++y)
          total += left[y * slot_stride + at] * right[y * slot_stride + at];
        target[t] = total;
      }
    }
  }

  // Column 2j + offset is entry j + ⌊offset / 2⌋ of the half with the offset's parity.
  Vec* __restrict moments = group(0) + triangle(row);
  for (int other = 0; other <= row; ++other) {
    for (int t = 0; t < half; ++t) {
      const auto* even = reinterpret_cast<const Real*>(columns + 2 * other * padded_half + t);
      const Real* odd = even + padded_half * kLanes;
      Vec total = load(even);
      for (int offset = 1; offset <= size / 2; ++offset) {
        const Real* source = offset % 2 == 0 ? even : odd;
        total += load(source + offset / 2) + load(source - (offset + 1) / 2);
      }
      moments[t * kEntries + other] = total;
    }
  }
}

void PatchMoments::sum_rows(int begin, int end, int color_offset) const {
  for (int row = begin; row < end; ++row) {
    switch (patch_size_) {
      case 3:
        sum_row<3>(row, color_offset);
        break;
      case 5:
        sum_row<5>(row, color_offset);
        break;
      case 7:
        sum_row<7>(row, color_offset);
        break;
      default:
        sum_row<0>(row, color_offset);
    }
  }
}

void PatchMoments::sum_shared() const { sum_rows(0, pixels_.shared_planes(), 0); }

void PatchMoments::sum_colors(int space, int order) const {
  sum_rows(pixels_.shared_planes(), order, 3 * space);
}

}  // namespace riemetric::RIEMETRIC_SET
