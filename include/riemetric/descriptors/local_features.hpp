// One image as a set of local features, for textures and materials.
#pragma once

#include "riemetric/descriptors/image.hpp"

namespace riemetric {

/// The image is resized to about 256×256 pixels, keeping its shape, and cut into cells of 8×8.
/// Each cell has 4 colour values and, at 3 scales, the root of the mean size of 4 directional
/// derivatives, the Laplacian and 2 colour gradients: (cells, 25).
Table<float> local_features(ImageView image);

/// Averages feature maps over horizontal strips that overlap by half. `maps` is (images, height ·
/// width, channels), and the result (images, strips · channels).
Matrix pool_strips(BatchView maps, Index width, Index strips);

}  // namespace riemetric
