"""riemetric extract"""

import os
from argparse import Namespace

import numpy as np

from riemetric import recipes
from riemetric.cli import terminal
from riemetric.cli.inputs import readable
from riemetric.io.atomic import replacing
from riemetric.io.folders import require_images
from riemetric.protocols.extraction import describe_files

_ROWS_IN_MEMORY = 256


def run(arguments: Namespace) -> None:
    descriptor = recipes.choose_one(
        arguments.descriptor, recipes.IMAGE_DESCRIPTORS, "descriptor"
    ).build()
    if arguments.output.suffix.lower() != ".npy":
        raise ValueError(f"{arguments.output}: the output is a NumPy file; end its name in .npy")
    paths = readable(require_images(arguments.images), arguments.skip_unreadable)
    shape = len(paths), descriptor.n_features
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
