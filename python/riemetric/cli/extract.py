"""riemetric extract"""

import os
from argparse import Namespace

import numpy as np

from riemetric import recipes
from riemetric.cli import terminal
from riemetric.io.atomic import replacing
from riemetric.io.folders import require_images
from riemetric.protocols.extraction import describe_files

_ROWS_IN_MEMORY = 256


def run(arguments: Namespace) -> None:
    chosen = recipes.choose(arguments.descriptor, recipes.IMAGE_DESCRIPTORS, "descriptor")
    if len(chosen) != 1:
        raise ValueError("extract writes one descriptor at a time; name one")
    if arguments.output.suffix.lower() != ".npy":
        raise ValueError(f"{arguments.output}: the output is a NumPy file; end its name in .npy")
    descriptor = next(iter(chosen.values())).build()
    paths = require_images(arguments.images)
    shape = len(paths), descriptor.describe([]).shape[1]
    listing = arguments.output.with_suffix(".paths.txt")

    with (
        terminal.progress_bars() as progress,
        replacing(listing) as names,
        replacing(arguments.output) as features,
    ):
        advance = progress("Describing", len(paths))
        header = {"descr": np.dtype(np.float64).str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(features, header)
        for first in range(0, len(paths), _ROWS_IN_MEMORY):
            part = paths[first : first + _ROWS_IN_MEMORY]
            features.write(describe_files(descriptor, part, advance).data)
        names.writelines(os.fsencode(path) + b"\n" for path in paths)
    terminal.note(f"Wrote {shape[0]} × {shape[1]} to {arguments.output}, and paths to {listing}")
