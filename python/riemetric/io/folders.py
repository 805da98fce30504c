"""Finds images in folders."""

import re
from pathlib import Path

IMAGE_SUFFIXES = frozenset(
    [
        ".bmp",
        ".gif",
        ".jfif",
        ".jp2",
        ".jpe",
        ".jpeg",
        ".jpg",
        ".pbm",
        ".pgm",
        ".png",
        ".pnm",
        ".ppm",
        ".tif",
        ".tiff",
        ".webp",
    ]
)


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Orders frame2 before frame10, in any letter case."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def _entries(folder: Path) -> list[Path]:
    visible = (p for p in folder.iterdir() if not p.name.startswith((".", "__MACOSX")))
    return sorted(visible, key=lambda path: natural_key(path.name))


def subfolders(folder: Path) -> list[Path]:
    """The visible folders in a folder, without links that lead back up."""
    here = folder.resolve()
    return [p for p in _entries(folder) if p.is_dir() and not here.is_relative_to(p.resolve())]


def find_images(folder: Path, ancestors: frozenset[Path] = frozenset()) -> list[Path]:
    """The images at any depth, in natural order. Links are followed, but not round a loop."""
    here = folder.resolve()
    images = []
    for path in _entries(folder):
        if path.is_dir():
            target = path.resolve()
            if target not in ancestors and not here.is_relative_to(target):
                images += find_images(path, ancestors | {here})
        elif path.suffix.lower() in IMAGE_SUFFIXES:
            images.append(path)
    return images


def require_images(path: Path) -> list[Path]:
    """The images under a folder, or the one file named."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise ValueError(f"{path}: no such file or folder; check the path")
    images = find_images(path)
    if not images:
        raise ValueError(f"{path}: holds no images; use {', '.join(sorted(IMAGE_SUFFIXES))}")
    return images
