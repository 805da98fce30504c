"""Results go to standard output, and notes and progress to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import rich.progress
from rich.cells import cell_len
from rich.console import Console

from riemetric.protocols.progress import Advance, Progress
from riemetric.reports.tables import ResultTable, printable


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def notes(messages: Iterable[str]) -> None:
    sys.stderr.write("".join(f"{printable(message)}\n" for message in messages))


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False, default=str))


def print_table(table: ResultTable) -> None:
    """No cell is cut. Rich's own tables take a millisecond a row, and a search has many."""
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(row, gaps, table.is_text, strict=True)
        print("  ".join(c + gap if is_text else gap + c for c, gap, is_text in cells).rstrip())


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
