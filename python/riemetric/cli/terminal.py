"""Results go to standard output, and notes and progress to standard error."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import rich.progress
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from riemetric.protocols.progress import Advance, Progress


def note(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> None:
    """Columns after `text_columns` are right-aligned. No cell is cut or read as markup."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(header):
        table.add_column(Text(title), justify="left" if index < text_columns else "right")
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=10_000).print(table)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    console = Console(stderr=True)
    with rich.progress.Progress(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as bars:

        def start(stage: str, steps: int) -> Advance:
            task = bars.add_task(stage, total=steps)
            return lambda done: bars.advance(task, done)

        yield start
