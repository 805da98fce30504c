"""Works through image files without holding their pixels."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from riemetric._arrays import Array
from riemetric._memory import empty_table
from riemetric._native import core
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.io.images import read_image
from riemetric.protocols.progress import Advance

_FILES_PER_TASK = 4


def for_parts(count: int, work: Callable[[slice], None], advance: Advance) -> None:
    """Calls `work` on slices of a few items. Each thread so decodes its own files."""

    def run(task: int) -> None:
        part = slice(task * _FILES_PER_TASK, min((task + 1) * _FILES_PER_TASK, count))
        work(part)
        advance(part.stop - part.start)

    core.parallel_for(-(-count // _FILES_PER_TASK), run)


def describe_files(
    descriptor: ImageDescriptor,
    paths: Sequence[Path] | Array,
    advance: Advance,
    dtype: DTypeLike = np.float64,
) -> Array:
    """Descriptors before normalisation."""
    rows = empty_table(len(paths), descriptor.n_features, dtype)

    def describe(part: slice) -> None:
        rows[part] = descriptor.describe(paths[part], dtype)

    for_parts(len(paths), describe, advance)
    return rows


def load_sets(front_end: Any, sources: Sequence[Any], advance: Advance) -> list[Array]:
    """Each source, an image or a list of images, as a set of frames."""
    sets = list(sources)

    def load(part: slice) -> None:
        sets[part] = front_end.transform(sets[part])

    for_parts(len(sets), load, advance)
    return sets


def unreadable_files(paths: Sequence[Path], advance: Advance) -> dict[Path, str]:
    """The reason for each file that cannot be decoded."""
    reasons = {}

    def check(part: slice) -> None:
        for path in paths[part]:
            try:
                read_image(path)
            except ValueError as error:
                reasons[path] = str(error)

    for_parts(len(paths), check, advance)
    return {path: reasons[path] for path in paths if path in reasons}
