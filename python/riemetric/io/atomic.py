"""Writes that leave the earlier file whole if they fail."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def require_writable(path: Path, *inputs: Path | None) -> None:
    """Lets a command fail before its work, and keeps it from overwriting what it reads."""
    if not path.parent.is_dir() or path.is_dir() or not os.access(path.parent, os.W_OK):
        raise ValueError(
            f"{path}: cannot be written; name a file in a folder that you can write to"
        )
    if any(source and source.resolve() == path.resolve() for source in inputs):
        raise ValueError(f"{path}: is an input of this command; choose another name for the output")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends without an error."""
    require_writable(path)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
