"""Image files and arrays as 8-bit pixels."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps

from riemetric._arrays import Array


def read_image(path: str | os.PathLike[str]) -> Array:
    """An image file as uint8 RGB with shape (height, width, 3), turned upright by its EXIF tag."""
    try:
        with Image.open(path) as image:
            return _pixels_of(image)
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise ValueError(
            f"{os.fspath(path)}: cannot be read as an image ({error}); replace or remove it"
        ) from error


def _pixels_of(image: Image.Image) -> Array:
    image.load()
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode == "F":
        raise ValueError("floating-point pixels have no fixed range; save it with 8 or 16 bits")
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit values at 255.
        wide = np.asarray(image).astype(np.int64)
        if wide.min() < 0 or wide.max() > 65535:
            raise ValueError("32-bit pixels have no fixed range; save it with 8 or 16 bits")
        image = Image.fromarray(((wide + 128) // 257).astype(np.uint8))
    if image.mode == "P":
        image = image.convert("RGBA")
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def as_image(image: Any, name: str) -> Array:
    """A path, a Pillow image or a uint8 array, with shape (height, width, 1 or 3)."""
    if isinstance(image, str | os.PathLike):
        return read_image(image)
    if isinstance(image, Image.Image):
        return _pixels_of(image)
    pixels = np.asarray(image)
    if pixels.dtype != np.uint8:
        raise ValueError(
            f"{name} has type {pixels.dtype}, whose range is ambiguous; "
            "scale it to 0..255 and convert it to uint8"
        )
    if pixels.ndim == 2:
        pixels = pixels[:, :, None]
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise ValueError(
            f"{name} has shape {pixels.shape}; an image is (height, width) or "
            "(height, width, channels) with 1, 3 or 4 channels, and images go in a list"
        )
    if pixels.shape[0] in (3, 4) and pixels.shape[1] > 4 and pixels.shape[2] > 1:
        raise ValueError(
            f"{name} has shape {pixels.shape}, so its channels could be first or last; pass a "
            "Pillow image"
        )
    if not pixels.size:
        raise ValueError(f"{name} has no pixels; remove it")
    return np.ascontiguousarray(pixels[:, :, :3])


def as_image_sources(images: Iterable[Any]) -> list[Any]:
    single = isinstance(images, str | os.PathLike | Image.Image) or (
        isinstance(images, np.ndarray) and images.ndim == 3 and images.shape[2] in (1, 3, 4)
    )
    if single:
        raise ValueError("expected several images but got one; put it in a list")
    return list(images)


def as_images(images: Iterable[Any], first: int = 0) -> list[Array]:
    """`first` is the number that messages give to the first image."""
    return [
        as_image(image, f"image {i}") for i, image in enumerate(as_image_sources(images), first)
    ]
