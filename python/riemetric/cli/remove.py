"""riemetric remove"""

import os
from argparse import Namespace

from riemetric.cli import terminal
from riemetric.retrieval import Gallery, file_name


def run(arguments: Namespace) -> None:
    gallery = Gallery.open(arguments.gallery)
    names, unwanted = gallery.names, []
    for path in arguments.paths:
        file, folder = file_name(path), os.path.realpath(path).rstrip(os.sep) + os.sep
        found = [name for name in names if name in (file, str(path)) or name.startswith(folder)]
        if not found:
            raise ValueError(f"{path}: is not in the gallery, so nothing was removed; check it")
        unwanted += found
    terminal.note(f"Removed {gallery.remove(unwanted)}; {arguments.gallery} holds {len(gallery)}")
