"""Extraction and RMML's training on a Dask cluster. It needs ``pip install 'riemetric[dask]'``.

Tasks have no side effects, so those of a lost worker simply run again. Paths must lead to the
same files on every worker.
"""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from riemetric._arrays import Array, encode_labels
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.io.images import Crop, as_image_sources
from riemetric.learning.rmml import RMML

_TASKS_AHEAD_PER_THREAD = 3


def _portable(item: Any) -> Any:
    """A worker has its own working folder."""
    if isinstance(item, list):
        return [_portable(part) for part in item]
    if isinstance(item, Crop):
        return Crop(Path(item.path).absolute(), item.box)
    return Path(item).absolute() if isinstance(item, str | os.PathLike) else item


def describe_in_parts(
    client: Any,
    descriptor: ImageDescriptor,
    images: Iterable[Any],
    dtype: DTypeLike = np.float64,
    task_size: int = 64,
) -> Iterator[Array]:
    """The rows of ``descriptor.describe`` in order, with only a few tasks ahead of the reader."""
    sources, unfitted = as_image_sources(images), clone(descriptor)
    ahead = _TASKS_AHEAD_PER_THREAD * max(sum(client.nthreads().values()), 1)
    running: deque[Any] = deque()
    for first in range(0, len(sources), task_size):
        part = _portable(sources[first : first + task_size])
        running.append(client.submit(unfitted.describe, part, dtype, pure=False))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def describe(
    client: Any,
    descriptor: ImageDescriptor,
    images: Iterable[Any],
    dtype: DTypeLike = np.float64,
    task_size: int = 64,
) -> Array:
    """``descriptor.describe(images)``, computed by the workers of a ``distributed.Client``."""
    sources = as_image_sources(images)
    rows = np.empty((len(sources), descriptor.n_features), dtype)
    for task, part in enumerate(describe_in_parts(client, descriptor, sources, dtype, task_size)):
        rows[task * task_size :][: len(part)] = part
    return rows


def _summed(steps: Sequence[Any], learner: RMML, items: Any, labels: Array) -> RMML:
    for step in steps:
        items = step.transform(items)
    return RMML()._absorb(learner._batch(items, labels))


def _joined(first: RMML, second: RMML) -> RMML:
    return RMML()._absorb(first)._absorb(second)


def fit_rmml(client: Any, model: Any, X: Any, y: ArrayLike, task_size: int = 64) -> Any:
    """Fits an ``RMML``, or a pipeline of set descriptors that ends in one, and returns it.

    Workers describe the sets and add up their sums. Only the final solve is local.
    """
    *steps, learner = [step for _, step in model.steps] if isinstance(model, Pipeline) else [model]
    if not isinstance(learner, RMML) or any(get_tags(step).requires_fit for step in steps):
        raise ValueError("expected RMML, or a pipeline of it after steps that need no fitting")
    classes, codes = encode_labels(y, "y")
    if len(codes) != len(X) or not len(X):
        raise ValueError(f"y has {len(codes)} entries for {len(X)} items; give one each")
    parts = [slice(first, first + task_size) for first in range(0, len(X), task_size)]
    sums = [
        client.submit(
            _summed, steps, clone(learner), _portable(X[p]), classes[codes[p]], pure=False
        )
        for p in parts
    ]
    while len(sums) > 1:
        pairs = zip(sums[::2], sums[1::2], strict=False)
        sums = [client.submit(_joined, *pair) for pair in pairs] + sums[len(sums) // 2 * 2 :]
    learner._forget()
    learner.merge(sums[0].result())._solved()
    return model
