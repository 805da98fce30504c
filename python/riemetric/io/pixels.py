"""From Pillow's many modes to upright 8-bit RGB."""

import re
import sys
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from riemetric._arrays import Array

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""What undoes each value of EXIF's orientation."""

_SENSOR_DEPTHS = 8, 10, 12, 14, 16
_OUTLIERS = 0.001
"""The share of pixels at each end that may be dead or hot, and does not set the range."""
_NARROW = 0.25
"""A range under this share of its depth is a measurement, such as heat, and is stretched."""
_WIDE_COLOR = re.compile(r"(RGB[AX]?;16)([BLN])")


def to_eight_bits(wide: Array) -> Array:
    """Values from a 16-bit file, scaled by the depth that they use, or else by their range."""
    if wide.min() < -(2**15) or wide.max() >= 2**16:
        raise ValueError("32-bit pixels have no fixed range; save it with 8 or 16 bits")
    if wide.min() >= 0 and not (wide % 257).any():
        return (wide // 257).astype(np.uint8)  # 8-bit values, spread over 16 bits.
    low, high = np.quantile(wide, (_OUTLIERS, 1 - _OUTLIERS), method="nearest").tolist()
    if low == high:
        low, high = int(wide.min()), int(wide.max())
    full = next(2**depth - 1 for depth in _SENSOR_DEPTHS if high < 2**depth)
    if low == high or (low >= 0 and (full == 255 or high - low >= _NARROW * full)):
        low, high = 0, full
    return np.asarray(np.rint((wide - low) * (255 / (high - low))).clip(0, 255), np.uint8)


def _raw_mode(tile: Any) -> str:
    return str(tile.args[0] if isinstance(tile.args, tuple) and tile.args else tile.args)


def has_wide_color(image: Image.Image) -> bool:
    """Whether a file that is not yet decoded has 16 bits a colour, of which Pillow keeps 8."""
    tiles = getattr(image, "tile", ())
    return bool(tiles) and all(_WIDE_COLOR.fullmatch(_raw_mode(tile)) for tile in tiles)


def with_low_bytes(image: Any, twin: Any) -> Image.Image:
    """Such an image in its full contrast. `twin` is the same page, opened a second time.

    Pillow keeps the high byte of each value. Told the opposite byte order, it keeps the low one.
    """

    def swapped(tile: Any) -> Any:
        mode = _raw_mode(tile)
        order = sys.byteorder[0].upper() if mode[-1] == "N" else mode[-1]
        mode = mode[:-1] + ("B" if order == "L" else "L")
        return tile._replace(args=(mode, *tile.args[1:]) if isinstance(tile.args, tuple) else mode)

    twin.tile = [swapped(tile) for tile in twin.tile]
    pixels = np.array(image)
    pixels[..., :3] = to_eight_bits((256 * pixels.astype(np.int32) + np.asarray(twin))[..., :3])
    return Image.fromarray(pixels)


def turn_of(image: Image.Image) -> Image.Transpose | None:
    """What makes the image upright. EXIF that cannot be parsed says nothing."""
    image.load()  # Pillow turns a TIFF itself as it decodes, and removes the tag.
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:
        return None


def rgb_pixels(image: Image.Image, turn: Image.Transpose | None) -> Array:
    """uint8 (height, width, 3). What is transparent becomes white."""
    if image.mode == "F":
        raise ValueError("floating-point pixels have no fixed range; save it with 8 or 16 bits")
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit values at 255.
        wide = np.asarray(image).astype(np.int64)
        grey = to_eight_bits(wide)
        grey[wide == image.info.get("transparency")] = 255
        image = Image.fromarray(grey)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    if turn is not None:
        image = image.transpose(turn)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
