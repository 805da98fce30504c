"""riemetric train"""

from argparse import Namespace
from dataclasses import astuple
from typing import Any

from sklearn.pipeline import make_pipeline

from riemetric import recipes
from riemetric.cli import choices, inputs, terminal
from riemetric.datasets.dataset import Dataset, Job
from riemetric.io import outputs
from riemetric.protocols.classification import pipeline_steps, with_names
from riemetric.protocols.extraction import counted
from riemetric.protocols.progress import Progress
from riemetric.protocols.splitting import telling_cameras
from riemetric.storage import save


def _reidentifier(data: Dataset, arguments: Namespace, progress: Progress) -> Any:
    models = recipes.only(choices.reidentifiers(arguments), "descriptor")
    model = recipes.only(models, "method")
    rows = model._row_source(data.images(), model._descriptor()._parts())
    rows = counted(rows, progress("Describing and training", len(data.labels)))
    return model._fit_rows(len(data.labels), rows, data.labels, telling_cameras(data))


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
        steps[0].array_axes_ = astuple(data.array_axes)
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
