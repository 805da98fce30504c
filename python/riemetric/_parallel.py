"""Python work, such as decoding files, on the library's threads."""

from collections.abc import Callable

from riemetric._native import core


def for_parts(count: int, work: Callable[[range], None], size: int = 4) -> None:
    """Calls `work` on ranges of a few items, so that each thread decodes its own files."""
    if count <= size:
        work(range(count))
        return
    core.parallel_for(-(-count // size), lambda task: work(range(count)[task * size :][:size]))
