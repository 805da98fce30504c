"""Python work, such as decoding files, on the library's threads."""

from collections.abc import Callable, Sequence
from typing import Any

from riemetric._native import core


def for_parts(count: int, work: Callable[[range], None], size: int = 4) -> None:
    """Calls `work` on ranges of a few items, so that each thread decodes its own files."""
    if count <= size:
        work(range(count))
        return
    core.parallel_for(-(-count // size), lambda task: work(range(count)[task * size :][:size]))


def parallel_map(work: Callable[[int, Any], Any], items: Sequence[Any], size: int = 1) -> list[Any]:
    """work(position, item) for each item. A thread takes `size` of them at a time."""
    results = list(items)

    def run(positions: range) -> None:
        for position in positions:
            results[position] = work(position, items[position])

    for_parts(len(items), run, size)
    return results
