#include "descriptors/kernels/hierarchy.hpp"

#include "descriptors/kernels/lane_embedding.hpp"
#include "descriptors/kernels/patch_moments.hpp"
#include "linalg/kernels/lane_transfer.hpp"
#include "linalg/kernels/row_gram.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

/// The two levels for one image. A band is half a strip, so its moments serve two strips.
class Hierarchy {
 public:
  explicit Hierarchy(const HierarchyJob& job)
      : job_(job),
        settings_(job.settings),
        pixels_(job),
        moments_(pixels_, settings_.patch_size),
        groups_(pixels_.half_size()),
        patch_rows_((settings_.height + 1) / 2),
        bands_(settings_.strips + 1),
        most_order_(embedded_length(settings_, 8) + 1),
        stride_((patch_rows_ + bands_ - 1) / bands_ * groups_ + 1),
        root_weights_(groups_),
        patches_(job.space_count * most_order_ * stride_),
        band_moments_(sizeof(double) * job.space_count * bands_ * most_order_ * most_order_) {
    const int columns = (settings_.width + 1) / 2;
    for (int j = 0; j < groups_ * kLanes; ++j) {
      // The peak is half a column left of the centre, as in the authors' program.
      const double offset = (j + 1 - columns / 2.0) / (columns / 4.0);
      const double root = settings_.weight_patches ? __builtin_exp(-offset * offset / 4) : 1;
      root_weights_[j / kLanes][j % kLanes] = j < columns ? root : 0;
    }
  }

  bool run() {
    const LaneEmbedding three_channels(settings_, Level::patch, 8);
    const LaneEmbedding two_channels(settings_, Level::patch, 7);
    int next_pixel_row = -(settings_.patch_size / 2);
    for (int band = 0; band < bands_; ++band) {
      const int first = band * patch_rows_ / bands_;
      const int rows = (band + 1) * patch_rows_ / bands_ - first;
      for (int row = 0; row < rows; ++row) {
        while (next_pixel_row <= 2 * (first + row) + settings_.patch_size / 2) {
          pixels_.compute(next_pixel_row++);
        }
        moments_.sum_shared();
        for (int s = 0; s < job_.space_count; ++s) {
          embed_patch_row(s, row, channels(s) == 3 ? three_channels : two_channels);
        }
      }
      for (int s = 0; s < job_.space_count; ++s) {
        row_gram(patches(s), stride_, order(s), rows * groups_, band_moments(s, band));
      }
    }
    double* target = job_.descriptor;
    for (int s = 0; s < job_.space_count; ++s) target = embed_strips(s, target);
    return !any(failed_);
  }

 private:
  [[nodiscard]] int channels(int space) const {
    return pixel_feature_count(job_.spaces[space]) - 5;
  }
  /// The length of a patch vector, with 1 for the constant before it.
  [[nodiscard]] int order(int space) const {
    return embedded_length(settings_, pixel_feature_count(job_.spaces[space])) + 1;
  }
  /// Row k holds entry k of √w·(1, patch vector) for each patch of the band.
  [[nodiscard]] Vec* patches(int space) const { return patches_ + space * most_order_ * stride_; }
  [[nodiscard]] double* band_moments(int space, int band) const {
    return static_cast<double*>(band_moments_.data()) +
           (space * bands_ + band) * most_order_ * most_order_;
  }

  void embed_patch_row(int space, int row, const LaneEmbedding& embed) {
    moments_.sum_colors(space, channels(space));
    for (int group = 0; group < groups_; ++group) {
      Vec* moments = moments_.group(group);
      const Vec root_weight = root_weights_[group];
      // Lanes past the last column have weight 0, and need only stay finite.
      moments[0] = root_weight > 0 ? moments[0] : splat(1e4);
      Vec* target = patches(space) + row * groups_ + group;
      *target = root_weight;
      failed_ |= ~embed(moments, root_weight, target + stride_, stride_) & (root_weight > 0);
    }
  }

  double* embed_strips(int space, double* target) {
    const int n = order(space);
    const int strips = settings_.strips;
    const int length = embedded_length(settings_, n - 1);
    const LaneEmbedding embed(settings_, Level::region, n - 1);
    const Buffer moments(triangle(n));
    const Buffer vector(length);
    const std::ptrdiff_t band_size = most_order_ * most_order_;
    for (int first = 0; first < strips; first += kLanes) {
      const LaneGroup<const double> bands(band_moments(space, 0), band_size, first, strips);
      for (int i = 0; i < n; ++i) {
        for (int j = 0; j <= i; ++j) {
          moments[triangle(i) + j] = bands.get(i * n + j) + bands.get(band_size + i * n + j);
        }
      }
      failed_ |= ~embed(moments, splat(1), vector, 1);
      const LaneGroup<double> interleaved(target, 1, first, strips);
      for (int k = 0; k < length; ++k) interleaved.set(k * strips, vector[k]);
    }
    return target + length * strips;
  }

  const HierarchyJob& job_;
  const HierarchySettings& settings_;
  PixelRows pixels_;
  PatchMoments moments_;
  int groups_;
  int patch_rows_;
  int bands_;
  std::ptrdiff_t most_order_;
  std::ptrdiff_t stride_;
  Buffer root_weights_;
  Buffer patches_;
  Scratch band_moments_;
  Mask failed_{};
};

}  // namespace
}  // namespace RIEMETRIC_SET

template <InstructionSet>
bool hierarchy_kernel(const HierarchyJob& job) {
  return RIEMETRIC_SET::Hierarchy(job).run();
}

template bool hierarchy_kernel<RIEMETRIC_SET::kSet>(const HierarchyJob&);

}  // namespace riemetric
