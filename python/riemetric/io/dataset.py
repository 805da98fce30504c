"""Labelled data, whichever layout it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

import numpy as np

from riemetric._arrays import Array


class Task(StrEnum):
    RANKING = "ranking"
    SETS = "set classification"
    IMAGES = "image classification"


@dataclass(frozen=True)
class Dataset:
    """Items are images or sets. Each array has one entry per item."""

    task: Task
    layout: str
    names: Array
    """What a table of splits calls each item. For ranking, it names labels instead."""
    labels: Array
    sources: Array
    """Objects: a path for an image, and a list of paths or an array of frames for a set."""
    cameras: Array | None = None
    """Numbered from 0 in natural order."""
    roles: Array | None = None
    """The layout's own split: train, test, query or gallery."""
    skipped: tuple[str, ...] = ()
    """The names of items that were left out, which a table of splits may still list."""

    def files(self) -> list[Path]:
        if self.task != Task.SETS:
            return list(self.sources)
        return [path for source in self.sources if isinstance(source, list) for path in source]

    def without_files(self, unwanted: set[Path]) -> Self:
        if self.task != Task.SETS:
            return self.subset(np.array([path not in unwanted for path in self.sources]))
        sets = [[path for path in source if path not in unwanted] for source in self.sources]
        return replace(self, sources=objects(sets)).subset(np.array([bool(s) for s in sets]))

    def subset(self, kept: Array) -> Self:
        arrays: dict[str, Any] = {
            name: value[kept] for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, skipped=tuple(self.names[~kept].tolist()), **arrays)

    def summary(self) -> str:
        items = "sets" if self.task == Task.SETS else "images"
        labels = "identities" if self.task == Task.RANKING else "classes"
        text = f"{len(self.labels)} {items} of {len(set(self.labels))} {labels}"
        if self.cameras is not None:
            text += f" from {len(set(self.cameras))} cameras"
        return f"{self.task.capitalize()}: {text}, read as {self.layout}"


def objects(items: Sequence[object]) -> Array:
    """A one-dimensional array of anything, even of lists."""
    return np.fromiter(items, object, len(items))
