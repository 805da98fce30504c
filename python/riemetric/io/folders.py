"""Finds images in folders."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".png", ".bmp", ".gif"),
    *(".tif", ".tiff", ".webp", ".pbm", ".pgm", ".pnm", ".ppm"),
)
_NUMBER = re.compile(r"0*(\d+)")


def natural_key(name: str) -> str:
    """Orders frame2 before frame10, in any letter case, by putting each number's length first."""
    return _NUMBER.sub(lambda found: f"{len(found[1]):02}{found[1]}", name.casefold()) + "\0" + name


def numbered(names: Sequence[str]) -> list[int]:
    """Each name's position among the distinct ones, in natural order."""
    positions = {name: i for i, name in enumerate(sorted(set(names), key=natural_key))}
    return [positions[name] for name in names]


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "__MACOSX"))


def subfolders(folder: Path) -> list[Path]:
    """The visible folders in a folder, without links that lead back up."""
    here = folder.resolve()
    with os.scandir(folder) as entries:
        names = [entry.name for entry in entries if _is_visible(entry.name) and _is_folder(entry)]
    paths = [folder / name for name in sorted(names, key=natural_key)]
    return [path for path in paths if not here.is_relative_to(path.resolve())]


def _is_folder(entry: os.DirEntry[str]) -> bool:
    # Unlike DirEntry's, Path's answer for a link to itself is False and not an error.
    return Path(entry).is_dir() if entry.is_symlink() else entry.is_dir()


def walk_images(folder: Path, ancestors: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The images at any depth, in natural order. Links are followed, but not round a loop."""
    below = {path.name for path in subfolders(folder) if path.resolve() not in ancestors}
    with os.scandir(folder) as entries:
        names = [
            entry.name
            for entry in entries
            if entry.name.lower().endswith(IMAGE_SUFFIXES)
            and _is_visible(entry.name)
            and (entry.is_symlink() or entry.is_file())
            and not _is_folder(entry)
        ]
    for name in sorted([*below, *names], key=natural_key):
        if name in below:
            yield from walk_images(folder / name, ancestors | {folder.resolve()})
        else:
            yield folder / name


def find_images(folder: Path) -> list[Path]:
    return list(walk_images(folder))


def stream_images(path: Path) -> Iterator[Path]:
    """The images under a folder, or the one file named. It is an error if there are none."""
    if not path.is_file() and not path.is_dir():
        raise ValueError(f"{path}: no such file or folder; check the path")
    images = walk_images(path) if path.is_dir() else iter([path])
    if (first := next(images, None)) is None:
        raise ValueError(f"{path}: holds no images; use {', '.join(IMAGE_SUFFIXES)}")
    return chain([first], images)


def require_images(path: Path) -> list[Path]:
    return list(stream_images(path))
