"""Reads what the command line names."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from riemetric._arrays import Array
from riemetric.cli import terminal
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.descriptors.sets import LocalFeatures
from riemetric.io.array_files import ARRAY_SUFFIXES, ArrayOptions, read_array_file
from riemetric.io.dataset import Dataset, Task
from riemetric.io.layouts import read_folder
from riemetric.io.listings import read_listing
from riemetric.learning.reidentifier import Reidentifier
from riemetric.protocols.extraction import load_sets, unreadable_files
from riemetric.protocols.progress import Progress

_FILES_OF_A_LONG_RUN = 4000


def readable(paths: list[Path], skip: bool) -> list[Path]:
    """The files that decode. A long run checks them first, so that it cannot fail near its end."""
    if not skip and len(paths) < _FILES_OF_A_LONG_RUN:
        return paths
    with terminal.progress_bars() as progress:
        reasons = unreadable_files(paths, progress("Checking files", len(paths)))
    if reasons and (not skip or len(reasons) == len(paths)):
        raise ValueError(
            f"{next(iter(reasons.values()))}, or pass --skip-unreadable "
            f"({len(reasons)} of {len(paths)} files cannot be read)"
        )
    for reason in reasons.values():
        terminal.note(reason)
    if reasons:
        terminal.note(f"Skipped {len(reasons)} unreadable of {len(paths)} files")
    return [path for path in paths if path not in reasons]


def array_options(arguments: Namespace) -> ArrayOptions:
    return ArrayOptions(
        arguments.sets_variable, arguments.labels_variable, arguments.labels, arguments.frame_axis
    )


def read_data(arguments: Namespace, labelled: bool = True, training_only: bool = False) -> Dataset:
    path: Path = arguments.data
    if path.is_dir():
        data = read_folder(path)
    elif not path.exists():
        raise ValueError(f"{path}: no such file or folder; check the path")
    elif path.suffix.lower() in ARRAY_SUFFIXES:
        data = read_array_file(path, array_options(arguments), labelled)
    else:
        data = read_listing(path)
    if arguments.task == Task.RANKING:
        if data.task == Task.SETS:
            raise ValueError(f"{path}: holds sets, which are classified; leave out --task")
        data = replace(data, task=Task.RANKING)
    if training_only and data.roles is not None:
        data = data.subset(data.roles == "train")
    files = data.files()
    unreadable = set(files) - set(readable(files, arguments.skip_unreadable))
    data = data.without_files(unreadable) if unreadable else data
    terminal.note(data.summary())
    return data


def read_sets(front_end: Any, data: Dataset, progress: Progress) -> list[Array]:
    sources = list(data.sources)
    return (
        load_sets(front_end, sources, progress("Reading", len(sources))) if front_end else sources
    )


def first_step(model: Any) -> Any:
    return model.steps[0][1] if hasattr(model, "steps") else model


def require_image_model(model: Any, source: Path) -> None:
    if not isinstance(first_step(model), Reidentifier | ImageDescriptor | LocalFeatures):
        raise ValueError(
            f"{source}: starts with {type(first_step(model)).__name__}, which does not take single "
            "images; train a model for ranking"
        )
