"""riemetric train"""

from argparse import Namespace
from typing import Any

from sklearn.pipeline import make_pipeline

from riemetric import recipes
from riemetric.cli import choices, inputs, terminal
from riemetric.io.atomic import require_writable
from riemetric.io.dataset import Dataset, Task
from riemetric.io.layouts import JUNK
from riemetric.protocols.classification import pipeline_steps, with_names
from riemetric.protocols.extraction import counted
from riemetric.protocols.progress import Progress
from riemetric.storage import save


def _reidentifier(data: Dataset, arguments: Namespace, progress: Progress) -> Any:
    models = recipes.only(choices.reidentifiers(arguments), "descriptor")
    model = recipes.only(models, "method")
    data = data.subset(data.labels != JUNK)
    rows = model._row_source(data.files(), model._descriptor()._parts())
    rows = counted(rows, progress("Describing and training", len(data.labels)))
    return model._fit_rows(len(data.labels), rows, data.labels, data.cameras)


def _classifier(data: Dataset, arguments: Namespace, progress: Progress) -> Any:
    method = recipes.only(choices.set_methods(data, arguments, "default"), "method")
    front_end = choices.front_end(data, arguments)
    sets = inputs.read_sets(front_end, data, progress)
    steps = pipeline_steps(method, sets)
    try:
        make_pipeline(*steps).fit(sets, data.labels)
    except ValueError as error:
        raise ValueError(f"{arguments.data}: {with_names(error, data.names.tolist())}") from error
    steps = [front_end, *steps] if front_end else steps
    return make_pipeline(*steps) if steps[1:] else steps[0]


def run(arguments: Namespace) -> None:
    require_writable(arguments.output, arguments.data, arguments.labels)
    data = inputs.read_data(arguments, training_only=True)
    if not len(data.labels):
        raise ValueError(f"{arguments.data}: nothing has the role train; give it to some rows")
    with terminal.progress_bars() as progress:
        fit = _reidentifier if data.task == Task.RANKING else _classifier
        model = fit(data, arguments, progress)
    save(model, arguments.output)
    terminal.note(f"Wrote {arguments.output}")
