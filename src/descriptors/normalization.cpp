#include "riemetric/descriptors/normalization.hpp"

#include <numeric>

#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"

namespace riemetric {
namespace {

void require_length(const Indices& blocks, Index length) {
  const Index expected = std::accumulate(blocks.begin(), blocks.end(), Index{0});
  if (length != expected) {
    fail("normalize: descriptors have ", length, " entries, but ", expected,
         " were expected; describe the images with the same settings");
  }
}

}  // namespace

Normalizer fit_normalizer(const FeatureView& descriptors, Indices blocks, Normalization kind) {
  Normalizer normalizer{kind, std::move(blocks), {}};
  if (kind != Normalization::extrinsic) return normalizer;
  require_length(normalizer.blocks, descriptors.cols());
  if (descriptors.rows() < 2) {
    fail("the extrinsic normalisation needs at least 2 training images, not ", descriptors.rows(),
         "; add images or use 'l2'");
  }
  normalizer.mean = finite_mean(descriptors, "descriptor");
  return normalizer;
}

void normalize(const Normalizer& normalizer, const FeatureSpan& descriptors) {
  require_length(normalizer.blocks, descriptors.cols());
  if (normalizer.kind == Normalization::none) return;
  parallel_for(descriptors.rows(), grain_for(4.0 * descriptors.cols()),
               [&](Index begin, Index end) {
                 for (Index i = begin; i < end; ++i) {
                   Vector z = descriptors.row(i);
                   if (normalizer.mean.size() > 0) z -= normalizer.mean;
                   Index first = 0;
                   for (const Index length : normalizer.blocks) {
                     const double norm = z.segment(first, length).norm();
                     if (!std::isfinite(norm))
                       fail("normalize: descriptor ", i, " contains NaN or infinity");
                     if (norm > 0) z.segment(first, length) *= 1 / norm;
                     first += length;
                   }
                   descriptors.set_row(i, z);
                 }
               });
}

}  // namespace riemetric
