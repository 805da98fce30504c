"""Works through image files without holding their pixels."""

from collections.abc import Sequence
from typing import Any

from riemetric._arrays import Array
from riemetric._parallel import parallel_map
from riemetric.descriptors.recipe import LazyRows, Rows
from riemetric.protocols.progress import Advance


def counted(rows: Rows, advance: Advance) -> Rows:
    def count(items: Array) -> Array:
        table = rows[items]
        advance(len(items))
        return table

    return LazyRows(len(rows), count)


def selected(rows: Rows, items: Array) -> Rows:
    return LazyRows(len(items), lambda positions: rows[items[positions]])


def load_sets(front_end: Any, sources: Sequence[Any], advance: Advance) -> list[Array]:
    """Each source, an image or a list of images, as a set of frames."""

    def load(_: int, source: Any) -> Any:
        (frames,) = front_end.transform([source])
        advance(1)
        return frames

    return parallel_map(load, sources)
