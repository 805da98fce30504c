#pragma once

#include "riemetric/core/record.hpp"
#include "riemetric/descriptors/image.hpp"

namespace riemetric {

struct FrameOptions {
  Index height = 20;
  Index width = 20;
  bool color = false;     ///< RGB instead of grey.
  bool equalize = false;  ///< Flattens each channel's histogram before resizing.

  RIEMETRIC_FIELDS(height, width, color, equalize)
};

/// Images of any size as the frames of a set, one per row.
Table<std::uint8_t> to_frames(Images images, const FrameOptions& options = {});

}  // namespace riemetric
