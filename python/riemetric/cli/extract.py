"""riemetric extract"""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from riemetric import recipes
from riemetric._arrays import Array
from riemetric.cli import cluster, inputs, terminal
from riemetric.distributed import map_in_parts
from riemetric.io.feature_files import require_row_files, write_rows
from riemetric.protocols.progress import Advance
from riemetric.retrieval.embedding import embed, signs_of, takes_images
from riemetric.storage.models import load

_ROWS_IN_MEMORY = 256


def _rows(arguments: Namespace, paths: list[Path]) -> Iterator[Array]:
    if arguments.model:
        model = load(arguments.model)
        inputs.require_image_model(takes_images(model), arguments.model)
        signs_of(model)  # It refuses a model that gives no vectors.
        compute = partial(embed, model)
    else:
        name = arguments.descriptor or "gog"
        compute = recipes.choose_one(name, recipes.IMAGE_DESCRIPTORS, "descriptor").build().describe
    if not arguments.scheduler:
        starts = range(0, len(paths), _ROWS_IN_MEMORY)
        yield from (compute(paths[start : start + _ROWS_IN_MEMORY]) for start in starts)
        return
    with cluster.connected(arguments.scheduler) as client:
        yield from map_in_parts(client, compute, paths)


def _counted(parts: Iterator[Array], advance: Advance) -> Iterator[Array]:
    for part in parts:
        advance(len(part))
        yield part


def run(arguments: Namespace) -> None:
    require_row_files(arguments.output, arguments.images, arguments.model)
    paths = inputs.readable(inputs.find_images([arguments.images]), arguments.skip_unreadable)
    with terminal.progress_bars() as progress:
        parts = _counted(_rows(arguments, paths), progress("Describing", len(paths)))
        summary = write_rows(arguments.output, paths, parts, np.float64)
    terminal.note(summary)
