"""Reads what the command line names."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from riemetric import recipes
from riemetric.cli import terminal
from riemetric.descriptors.sets import Frames
from riemetric.io.array_files import ARRAY_SUFFIXES, ArrayOptions, read_array_file
from riemetric.io.dataset import Dataset, Task
from riemetric.io.layouts import read_folder, read_listing
from riemetric.protocols.extraction import unreadable_files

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


def read_data(arguments: Namespace, labelled: bool = True) -> Dataset:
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
    files = data.files()
    unreadable = set(files) - set(readable(files, arguments.skip_unreadable))
    data = data.without_files(unreadable) if unreadable else data
    terminal.note(data.summary())
    return data


def front_end(data: Dataset, arguments: Namespace) -> Any:
    """The step that turns this data's files into sets of frames, or None if they are arrays."""
    if data.task == Task.IMAGES:
        return recipes.choose_one(
            arguments.descriptor or "local", recipes.LOCAL_FEATURES, "descriptor"
        ).build()
    if not data.files():
        return None
    return Frames(arguments.frame_size, arguments.color, arguments.equalize)
