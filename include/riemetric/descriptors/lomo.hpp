// Local maximal occurrence (Liao, Hu, Zhu and Li, CVPR 2015).
//
// At three scales, each 10×10 window has histograms of colour and of two texture codes. Each row of
// windows keeps the largest count of every bin, which makes it insensitive to viewpoint.
#pragma once

#include "riemetric/core/groups.hpp"
#include "riemetric/descriptors/image.hpp"

namespace riemetric {

/// Multiscale Retinex on the intensity of an RGB image, keeping its chromaticity (Petro, Sbert and
/// Morel, 2014), at LOMO's scales of 5 and 20 pixels.
Image retinex(const Image& image);

/// The lengths of the colour part and the two texture parts: 20480, 3240 and 3240 for 128×48.
Indices lomo_block_lengths(Index height, Index width);

/// Colour comes from the first RGB image and texture from the second. Each part has unit length.
Vector lomo(const Image& for_color, const Image& for_texture);

}  // namespace riemetric
