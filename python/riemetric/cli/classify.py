"""riemetric classify"""

from argparse import Namespace
from pathlib import Path
from typing import Any

from riemetric.cli import inputs, terminal
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.descriptors.sets import Frames, LocalFeatures
from riemetric.io.array_files import ARRAY_SUFFIXES, read_array_file
from riemetric.io.folders import require_images
from riemetric.protocols.classification import with_names
from riemetric.protocols.extraction import load_sets
from riemetric.reports.tables import ResultTable
from riemetric.storage import load

_ITEMS_IN_MEMORY = 256


def _items(first_step: Any, arguments: Namespace) -> dict[str, Any]:
    """Images or sets by name. A set of files is those in one folder."""
    takes_images = isinstance(first_step, ImageDescriptor | LocalFeatures)
    items: dict[str, Any] = {}
    files: list[Path] = []
    for path in arguments.inputs:
        if path.suffix.lower() in ARRAY_SUFFIXES and not path.is_dir() and not takes_images:
            data = read_array_file(path, inputs.array_options(arguments), labelled=False)
            items |= {f"{path}:{row}": frames for row, frames in enumerate(data.sources)}
        elif takes_images or isinstance(first_step, Frames):
            files += require_images(path)
        else:
            raise ValueError(f"{path}: the model takes arrays; give a .npy, .npz or .mat file")
    for file in inputs.readable(list(dict.fromkeys(files)), arguments.skip_unreadable):
        if takes_images:
            items[str(file)] = file
        else:
            items.setdefault(str(file.parent), []).append(file)
    return items


def run(arguments: Namespace) -> None:
    model = load(arguments.model)
    if not hasattr(model, "predict"):
        raise ValueError(
            f"{arguments.model}: does not classify; use `riemetric index` and `search`"
        )
    first_step = inputs.first_step(model)
    items = _items(first_step, arguments)
    names, sources, labels = list(items), list(items.values()), []
    with terminal.progress_bars() as progress:
        advance = progress("Classifying", len(names))
        for first in range(0, len(names), _ITEMS_IN_MEMORY):
            part = slice(first, first + _ITEMS_IN_MEMORY)
            try:
                if isinstance(first_step, Frames | LocalFeatures):
                    sets = load_sets(first_step, sources[part], advance)
                    labels += model[1:].predict(sets).tolist()
                else:
                    labels += model.predict(sources[part]).tolist()
                    advance(len(sources[part]))
            except ValueError as error:
                raise ValueError(with_names(error, names[part])) from error
    pairs = list(zip(names, labels, strict=True))
    if arguments.json:
        terminal.print_json([{"input": name, "label": label} for name, label in pairs])
    else:
        rows = [[name, str(label)] for name, label in pairs]
        terminal.print_table(ResultTable(["input", "label"], rows, [True, True]))
