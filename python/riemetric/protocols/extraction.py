"""Works through image files without holding their pixels."""

from collections.abc import Sequence
from typing import Any, TypeVar

from riemetric._arrays import Array
from riemetric._parallel import parallel_map
from riemetric.io.images import as_image, frames_of
from riemetric.learning.reidentifier import RowSource
from riemetric.protocols.progress import Advance

_File = TypeVar("_File")


def counted(rows: RowSource, advance: Advance) -> RowSource:
    def count(items: Array) -> Array:
        table = rows(items)
        advance(len(items))
        return table

    return count


def load_sets(front_end: Any, sources: Sequence[Any], advance: Advance) -> list[Array]:
    """Each source, an image or a list of images, as a set of frames."""

    def load(_: int, source: Any) -> Any:
        (frames,) = front_end.transform([source])
        advance(1)
        return frames

    return parallel_map(load, sources)


def unreadable_files(
    paths: Sequence[_File], advance: Advance, as_frames: bool = False
) -> dict[_File, str]:
    """The reason for each file that cannot be decoded. Only frames may have several pages."""

    def check(_: int, path: _File) -> str:
        advance(1)
        try:
            (frames_of if as_frames else as_image)(path, "an image")
        except ValueError as error:
            return str(error)
        return ""

    reasons = zip(paths, parallel_map(check, paths), strict=True)
    return {path: reason for path, reason in reasons if reason}
