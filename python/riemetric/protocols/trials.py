"""Runs the trials of an evaluation."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from riemetric._native import core
from riemetric.protocols.progress import Advance

_Trial = TypeVar("_Trial")
_Result = TypeVar("_Result")

_SHARED_MEMORY = 2 << 30


def run_trials(
    run: Callable[[_Trial], _Result], trials: Sequence[_Trial], bytes_each: int, advance: Advance
) -> list[_Result]:
    """A trial per thread scales best. Large or few trials take turns and use all threads."""
    results: dict[int, _Result] = {}

    def run_one(index: int) -> None:
        results[index] = run(trials[index])
        advance(1)

    threads = core.thread_count()
    if len(trials) >= threads and threads * bytes_each <= _SHARED_MEMORY:
        core.parallel_for(len(trials), run_one)
    else:
        for index in range(len(trials)):
            run_one(index)
    return [results[index] for index in range(len(trials))]
