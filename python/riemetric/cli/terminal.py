"""Results go to standard output, and notes and progress to standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from riemetric.protocols.progress import Advance, Progress
from riemetric.reports.tables import ResultTable


def note(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(results: ResultTable) -> None:
    """No cell is cut or read as markup."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title, is_text in zip(results.header, results.is_text, strict=True):
        table.add_column(Text(title), justify="left" if is_text else "right")
    for row in results.rows:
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
