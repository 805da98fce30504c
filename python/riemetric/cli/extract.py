"""riemetric extract"""

from argparse import Namespace
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from riemetric import recipes
from riemetric._arrays import Array
from riemetric.cli import inputs, terminal
from riemetric.distributed import describe_in_parts
from riemetric.io.feature_files import require_row_files, write_rows
from riemetric.protocols.progress import Advance
from riemetric.storage import load

_ROWS_IN_MEMORY = 256


def _on_cluster(address: str, descriptor: Any, paths: list[Path]) -> Iterator[Array]:
    try:
        dask = import_module("distributed")
    except ImportError as error:
        raise ImportError("--scheduler needs Dask; run: pip install 'riemetric[dask]'") from error
    with dask.Client(address) as client:
        yield from describe_in_parts(client, descriptor, paths)


def _rows(arguments: Namespace, paths: list[Path]) -> Iterator[Array]:
    if arguments.model:
        model = load(arguments.model)
        inputs.require_image_model(model, arguments.model)
        if not hasattr(model[-1] if isinstance(model, Pipeline) else model, "transform"):
            raise ValueError(f"{arguments.model}: gives no vectors; use `riemetric classify`")
        compute = model.transform
    else:
        name = arguments.descriptor or "gog"
        descriptor = recipes.choose_one(name, recipes.IMAGE_DESCRIPTORS, "descriptor").build()
        if arguments.scheduler:
            return _on_cluster(arguments.scheduler, descriptor, paths)
        compute = descriptor.describe
    return (compute(paths[i : i + _ROWS_IN_MEMORY]) for i in range(0, len(paths), _ROWS_IN_MEMORY))


def _counted(parts: Iterator[Array], advance: Advance) -> Iterator[Array]:
    for part in parts:
        advance(len(part))
        yield part


def run(arguments: Namespace) -> None:
    if arguments.model and arguments.scheduler:
        raise ValueError("--scheduler computes descriptors only; leave out --model")
    require_row_files(arguments.output, arguments.images, arguments.model)
    paths = inputs.readable(inputs.find_images([arguments.images]), arguments.skip_unreadable)
    with terminal.progress_bars() as progress:
        parts = _counted(_rows(arguments, paths), progress("Describing", len(paths)))
        summary = write_rows(arguments.output, paths, parts, np.float64)
    terminal.note(summary)
