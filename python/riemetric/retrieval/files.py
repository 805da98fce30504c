"""Files as the items of a gallery: their names, and whether they are new, changed or moved."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import xxhash

from riemetric._arrays import Array
from riemetric._native import core
from riemetric._parallel import parallel_map
from riemetric.io.images import FilePath

_COARSEST_CLOCK = 2_000_000_000
"""In nanoseconds. A file that changed this recently could change again and keep its times."""
_READ_AT_ONCE = 1 << 20


def file_names(paths: Iterable[FilePath]) -> list[str]:
    """The names of files in a gallery, however their folders were spelled."""
    resolved = cache(os.path.realpath)
    return [os.path.join(resolved(folder), name) for folder, name in map(os.path.split, paths)]  # noqa: PTH118


def _signed(hash: int) -> int:
    """In the range of int64, and never 0, which stands for none."""
    return (hash - 2**63) or 1


def _stamp(name: str) -> int:
    """A number that changes whenever the file does, or 0 if its times cannot be trusted yet."""
    status = os.stat(name)  # noqa: PTH116
    if time.time_ns() - status.st_ctime_ns < _COARSEST_CLOCK:
        return 0
    facts = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    return _signed(xxhash.xxh3_64_intdigest(repr(facts).encode()))


def _content(name: str) -> int:
    digest = xxhash.xxh3_64()
    with Path(name).open("rb", buffering=0) as file:
        while part := file.read(_READ_AT_ONCE):
            digest.update(part)
    return _signed(digest.intdigest())


@dataclass(frozen=True)
class FileItem:
    name: str
    label: str = ""
    stamp: int = 0
    content: int = 0
    id: int = -1


def columns(items: Sequence[FileItem]) -> tuple[list[str], list[str], Array, Array]:
    """The names, labels, stamps and contents, as the C++ module takes them."""
    numbers = np.array([(item.stamp, item.content) for item in items], np.int64).reshape(-1, 2)
    return (
        [i.name for i in items],
        [i.label for i in items],
        numbers[:, 0].copy(),
        numbers[:, 1].copy(),
    )


def _stored(items: core.Gallery, positions: Array) -> list[FileItem]:
    numbers = (column(positions).tolist() for column in (items.stamps, items.contents, items.ids))
    return list(map(FileItem, items.names(positions), items.labels(positions), *numbers))


def are_missing(items: core.Gallery, positions: Array) -> Array:
    """Whether each of these items was a file that is no longer there."""
    missing = items.contents(positions) != 0
    missing[missing] = [not os.path.exists(name) for name in items.names(positions[missing])]  # noqa: PTH110
    return np.asarray(missing)


@dataclass
class Changes:
    """What some files mean for a gallery."""

    unread: list[FileItem] = field(default_factory=list)
    """New or changed content, which needs a vector."""
    amended: list[FileItem] = field(default_factory=list)
    """Content that the gallery has, under another name, label or stamp."""
    moved: int = 0


def compare(items: core.Gallery, labels: dict[str, str]) -> Changes:
    """Compares files, by name with their labels, with the items. It reads few that are known."""
    positions = items.find(list(labels))
    known = {item.name: item for item in _stored(items, positions[positions >= 0])}

    def examine(_: int, name: str) -> FileItem:
        item, stamp = known.get(name, FileItem(name)), _stamp(name)
        content = item.content if stamp == item.stamp != 0 else _content(name)
        return FileItem(name, labels[name] or item.label, stamp, content, item.id)

    files, changes = parallel_map(examine, list(labels), 64), Changes()
    twins = items.with_contents(np.array([f.content for f in files if f.id < 0], np.int64))
    gone: dict[int, list[FileItem]] = {}
    for item in reversed(_stored(items, twins[are_missing(items, twins)])):
        gone.setdefault(item.content, []).append(item)
    for file in files:
        if file.id < 0 and gone.get(file.content):
            earlier = gone[file.content].pop()
            changes.amended.append(replace(file, label=file.label or earlier.label, id=earlier.id))
            changes.moved += 1
        elif file.id < 0 or file.content != known[file.name].content:
            changes.unread.append(file)
        elif file != known[file.name]:
            changes.amended.append(file)
    return changes
