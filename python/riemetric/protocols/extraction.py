"""Works through image files without holding their pixels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from riemetric._arrays import Array
from riemetric._parallel import for_parts
from riemetric.io.images import read_image
from riemetric.learning.reidentifier import RowSource
from riemetric.protocols.progress import Advance

_File = TypeVar("_File", str, Path)


def counted(rows: RowSource, advance: Advance) -> RowSource:
    def count(items: Array) -> Array:
        table = rows(items)
        advance(len(items))
        return table

    return count


def load_sets(front_end: Any, sources: Sequence[Any], advance: Advance) -> list[Array]:
    """Each source, an image or a list of images, as a set of frames."""
    sets = list(sources)

    def load(items: range) -> None:
        part = slice(items.start, items.stop)
        sets[part] = front_end.transform(sets[part])
        advance(len(items))

    for_parts(len(sets), load)
    return sets


def unreadable_files(paths: Sequence[_File], advance: Advance) -> dict[_File, str]:
    """The reason for each file that cannot be decoded."""
    reasons = {}

    def check(items: range) -> None:
        for item in items:
            try:
                read_image(paths[item])
            except ValueError as error:
                reasons[paths[item]] = str(error)
        advance(len(items))

    for_parts(len(paths), check, 16)
    return {path: reasons[path] for path in paths if path in reasons}
