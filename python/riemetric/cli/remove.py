"""riemetric remove"""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from riemetric.cli import terminal
from riemetric.datasets.aliases import CLUTTER_FOLDERS
from riemetric.datasets.folders import walk
from riemetric.retrieval.files import file_names
from riemetric.retrieval.gallery import Gallery


def _places(path: Path) -> Iterator[str]:
    """The names that `index` gives a path: its own, and those of the folders that links reach."""
    yield from (str(path), *file_names([path]))
    if not path.is_file():
        yield os.path.realpath(path)
    for folders, _ in walk(path, Counter()) if path.is_dir() else ():
        yield os.path.realpath(path.joinpath(*folders))


def _enclosing(name: str) -> Iterator[str]:
    """A name, and the folders above it from which `index` would have found it."""
    yield name
    while True:
        name, last = os.path.split(name)
        if not last or last.startswith(".") or last.lower() in CLUTTER_FOLDERS:
            return
        yield name


def run(arguments: Namespace) -> None:
    gallery = Gallery.open(arguments.gallery)
    places = {path: set(_places(path)) for path in arguments.paths}
    wanted, found, unwanted = set[str]().union(*places.values()), set[str](), []
    for name in gallery.names:
        if holders := wanted.intersection(_enclosing(name)):
            found |= holders
            unwanted.append(name)
    for path in (path for path, own in places.items() if found.isdisjoint(own)):
        raise ValueError(f"{path}: is not in the gallery, so nothing was removed; check it")
    terminal.note(f"Removed {gallery.remove(unwanted)}; {arguments.gallery} holds {len(gallery)}")
