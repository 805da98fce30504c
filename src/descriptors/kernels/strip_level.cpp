// The second level of the hierarchy: from the moments of two bands to the vector of their strip.
#include "descriptors/kernels/lane_embedding.hpp"
#include "linalg/kernels/lane_transfer.hpp"

namespace riemetric {

template <InstructionSet>
bool strip_level_kernel(const HierarchyJob& job) {
  using namespace RIEMETRIC_SET;
  const int strips = job.settings.strips;
  const std::ptrdiff_t band_size = job.most_order * job.most_order;
  double* target = job.descriptor;
  Mask failed{};
  for (int s = 0; s < job.space_count; ++s) {
    const int features = pixel_feature_count(job.settings, job.spaces[s]);
    const int n = embedded_length(job.settings, features) + 1;
    const int length = embedded_length(job.settings, n - 1);
    const LaneEmbedding embed(job.settings, Level::region, n - 1);
    const Buffer moments(triangle(n));
    const Buffer vector(length);
    for (int first = 0; first < strips; first += kLanes) {
      const LaneGroup<const double> bands(job.bands + s * (strips + 1) * band_size, band_size,
                                          first, strips);
      for (int i = 0; i < n; ++i) {
        for (int j = 0; j <= i; ++j) {
          moments[triangle(i) + j] = bands.get(i * n + j) + bands.get(band_size + i * n + j);
        }
      }
      failed |= ~embed(moments, splat(1), vector, 1);
      const LaneGroup<double> interleaved(target, 1, first, strips);
      for (int k = 0; k < length; ++k) interleaved.set(k * strips, vector[k]);
    }
    target += length * strips;
  }
  return !any(failed);
}

template bool strip_level_kernel<RIEMETRIC_SET::kSet>(const HierarchyJob&);

}  // namespace riemetric
