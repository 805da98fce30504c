// The first level of the hierarchy: from pixels to the moments of the patch vectors in each band.
#include "descriptors/kernels/lane_embedding.hpp"
#include "descriptors/kernels/patch_moments.hpp"
#include "linalg/kernels/row_gram.hpp"

namespace riemetric {
namespace RIEMETRIC_SET {
namespace {

class PatchLevel {
 public:
  explicit PatchLevel(const HierarchyJob& job)
      : job_(job),
        settings_(job.settings),
        pixels_(job),
        moments_(pixels_, settings_.patch_size),
        columns_((settings_.width + 1) / 2),
        patch_rows_((settings_.height + 1) / 2),
        bands_(settings_.strips + 1),
        stride_((patch_rows_ + bands_ - 1) / bands_ * pixels_.half_size() + 1),
        weights_(pixels_.half_size() + 1),
        patches_(job.space_count * job.most_order * stride_),
        waiting_(job.space_count * PatchMoments::kEntries) {
    __builtin_memset(waiting_, 0, job.space_count * PatchMoments::kEntries * sizeof(Vec));
    // In the authors' program, the peak is half a column left of the centre.
    const double peak = settings_.symmetric ? (settings_.width - 1) / 4.0 : columns_ / 2.0 - 1;
    auto* root_weights = reinterpret_cast<Real*>(weights_ + 1);
    for (int j = -kLanes; j < pixels_.half_size() * kLanes; ++j) {
      const double offset = (j - peak) / (columns_ / 4.0);
      const double root = settings_.weight_patches ? __builtin_exp(-offset * offset / 4) : 1;
      root_weights[j] = j >= 0 && j < columns_ ? root : 0;
    }
  }

  bool run() {
    const int most_features = pixel_feature_count(settings_, ColorSpace::rgb);
    const LaneEmbedding three_channels(settings_, Level::patch, most_features);
    const LaneEmbedding two_channels(settings_, Level::patch, most_features - 1);
    Space spaces[kMostSpaces];
    for (int s = 0; s < job_.space_count; ++s) {
      const int features = pixel_feature_count(settings_, job_.spaces[s]);
      spaces[s] = {features == most_features ? &three_channels : &two_channels, features,
                   patches_ + s * job_.most_order * stride_, waiting_ + s * PatchMoments::kEntries};
    }
    int next_pixel_row = -(settings_.patch_size / 2);
    for (int band = 0; band < bands_; ++band) {
      const int end = (band + 1) * patch_rows_ / bands_;
      for (int row = band * patch_rows_ / bands_; row < end; ++row) {
        while (next_pixel_row <= 2 * row + settings_.patch_size / 2) {
          pixels_.compute(next_pixel_row++);
        }
        moments_.sum_shared();
        for (int s = 0; s < job_.space_count; ++s) {
          moments_.sum_colors(s, spaces[s].features + 1);
          embed_row(spaces[s]);
        }
      }
      for (int s = 0; s < job_.space_count; ++s) {
        Space& space = spaces[s];
        embed_waiting(space);
        row_gram(space.patches, stride_, embedded_length(settings_, space.features) + 1,
                 space.groups,
                 job_.bands + (s * bands_ + band) * job_.most_order * job_.most_order);
        space.groups = 0;
      }
    }
    return !any(failed_);
  }

 private:
  static constexpr int kMostSpaces = 4;

  /// The patches of one colour space in the present band.
  struct Space {
    const LaneEmbedding* embedding;
    int features;
    Vec* patches;  ///< Row k holds entry k of √w·(1, patch vector) for each patch.
    Vec* waiting;  ///< The moments of the patches that rows have left over.
    int groups = 0;
    int waiting_lanes = 0;
    Vec waiting_weights{};
  };

  void embed(Space& space, Vec* moments, Vec root_weight) {
    // Lanes past the last patch have weight 0, and need only stay finite.
    moments[0] = root_weight > 0 ? moments[0] : splat(1e4);
    Vec* target = space.patches + space.groups++;
    *target = root_weight;
    failed_ |=
        ~(*space.embedding)(moments, root_weight, target + stride_, stride_) & (root_weight > 0);
  }

  void embed_waiting(Space& space) {
    if (space.waiting_lanes > 0) embed(space, space.waiting, space.waiting_weights);
    space.waiting_lanes = 0;
  }

  /// Patches that do not fill a vector share one with those that the next rows leave over.
  void embed_row(Space& space) {
    const int whole = columns_ / kLanes, rest = columns_ % kLanes;
    for (int group = 0; group < whole; ++group)
      embed(space, moments_.group(group), weights_[1 + group]);
    if (rest == 0) return;
    if (space.waiting_lanes + rest > kLanes) embed_waiting(space);
    const int taken = space.waiting_lanes;
    Mask is_free{};
    for (int lane = taken; lane < kLanes; ++lane) is_free[lane] = -1;
    const auto join = [&](Vec& waiting, const Vec* fresh) {
      waiting = is_free ? load(reinterpret_cast<const Real*>(fresh) - taken) : waiting;
    };
    for (int k = 0; k < triangle(space.features + 1); ++k)
      join(space.waiting[k], moments_.group(whole) + k);
    join(space.waiting_weights, weights_ + 1 + whole);
    space.waiting_lanes += rest;
  }

  const HierarchyJob& job_;
  const HierarchySettings& settings_;
  PixelRows pixels_;
  PatchMoments moments_;
  int columns_;
  int patch_rows_;
  int bands_;
  std::ptrdiff_t stride_;
  Buffer weights_;  ///< √w for each column of patches, after one vector of zeros.
  Buffer patches_;
  Buffer waiting_;
  Mask failed_{};
};

}  // namespace
}  // namespace RIEMETRIC_SET

template <InstructionSet, class>
bool patch_level_kernel(const HierarchyJob& job) {
  return RIEMETRIC_SET::PatchLevel(job).run();
}

template bool patch_level_kernel<RIEMETRIC_SET::kSet, RIEMETRIC_SET::Real>(const HierarchyJob&);

}  // namespace riemetric
