"""Describes image files without holding their pixels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.io.images import read_image
from riemetric.protocols.progress import Advance

_FILES_PER_TASK = 4


def describe_files(
    descriptor: ImageDescriptor,
    paths: Sequence[Path],
    advance: Advance,
    dtype: DTypeLike = np.float64,
) -> Array:
    """Descriptors before normalisation. Each thread decodes its own files."""
    rows = np.empty((len(paths), descriptor.describe([]).shape[1]), dtype)

    def describe_part(task: int) -> None:
        part = slice(task * _FILES_PER_TASK, (task + 1) * _FILES_PER_TASK)
        rows[part] = descriptor.describe([read_image(path) for path in paths[part]], dtype)
        advance(len(paths[part]))

    core.parallel_for(-(-len(paths) // _FILES_PER_TASK), describe_part)
    return rows
