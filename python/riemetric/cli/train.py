"""riemetric train"""

from argparse import Namespace
from dataclasses import astuple, replace
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import numpy as np
from sklearn.pipeline import make_pipeline

from riemetric import recipes
from riemetric._arrays import Array
from riemetric.cli import choices, cluster, inputs, terminal
from riemetric.datasets.dataset import Dataset, Job
from riemetric.distributed import map_in_parts
from riemetric.io import outputs
from riemetric.protocols.classification import pipeline_steps, with_names
from riemetric.protocols.extraction import counted
from riemetric.protocols.progress import Advance, Progress
from riemetric.protocols.splitting import telling_cameras
from riemetric.storage.models import save


def _described_on_cluster(
    model: Any, data: Dataset, address: str, file: BinaryIO, advance: Advance
) -> Array:
    """The rows go to a file, since they need not fit in memory."""
    recipe = model.recipe()
    with cluster.connected(address) as client:
        for part in map_in_parts(client, recipe.describe, data.images(), np.float32):
            file.write(part.data)
            advance(len(part))
    file.flush()
    return np.memmap(file, np.float32, "r", shape=(len(data), recipe.length))


def _reidentifier(data: Dataset, arguments: Namespace, progress: Progress) -> Any:
    model = recipes.only(recipes.only(choices.reidentifiers(arguments), "descriptor"), "method")
    labels, advance = (
        (data.labels, telling_cameras(data)),
        progress("Describing and training", len(data)),
    )
    if not arguments.scheduler:
        return model.fit_descriptors(counted(model.recipe().rows(data.images()), advance), *labels)
    with TemporaryFile(dir=arguments.output.resolve().parent) as file:
        rows = _described_on_cluster(model, data, arguments.scheduler, file, advance)
        return model.fit_descriptors(rows, *labels)


def _classifier(data: Dataset, arguments: Namespace, progress: Progress) -> Any:
    method = recipes.only(choices.set_methods(data, arguments, "default"), "method")
    loaded = choices.set_loader(data, arguments, progress)(method)
    front_end, sets = loaded.front_end, loaded.sets
    if loaded.frames():
        terminal.note(f"Frames are {loaded.frames()}")
    steps = pipeline_steps(method, sets)
    try:
        make_pipeline(*steps).fit(sets, data.labels)
    except ValueError as error:
        raise ValueError(f"{arguments.data}: {with_names(error, data.names.tolist())}") from error
    if data.array_axes:
        steps[0].state_ = replace(steps[0].state_, array_axes=astuple(data.array_axes))
    steps = [front_end, *steps] if front_end else steps
    return make_pipeline(*steps) if steps[1:] else steps[0]


def run(arguments: Namespace) -> None:
    outputs.require_output(arguments.output, outputs.MODEL, (arguments.data, arguments.labels))
    data = inputs.read_data(arguments)
    choices.refuse_idle_options(data, arguments)
    if data.roles is not None:
        if "train" not in data.roles:
            raise ValueError(
                f"{arguments.data}: nothing has the role train; give it to some rows or a folder"
            )
        data = data.without(data.roles != "train", "items whose role is not train")
    data = inputs.without_unreadable(data, arguments)
    terminal.notes(data.lines())
    with terminal.progress_bars() as progress:
        fit = _reidentifier if data.job == Job.RANKING else _classifier
        model = fit(data, arguments, progress)
    save(model, arguments.output)
    terminal.note(f"Wrote {arguments.output}")
