"""How long jobs report their progress."""

from collections.abc import Callable

Advance = Callable[[int], None]

Progress = Callable[[str, int], Advance]
"""Starts a named stage of so many steps, and returns the function that counts steps as done."""


def silent(stage: str, steps: int) -> Advance:
    return lambda done: None
