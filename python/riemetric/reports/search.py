"""What a report shows of a search."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from riemetric.datasets.file_names import identity_in_path
from riemetric.datasets.spelling import label_key
from riemetric.reports.page import Item, Report, Row
from riemetric.retrieval.matches import Matches


def _relative_names(names: Sequence[str]) -> dict[str, str]:
    """Paths from the last folder that they share, since those above it are the user's own."""
    absolute = [Path(name) for name in set(names) if Path(name).is_absolute()]
    shared = Path(os.path.commonpath([path.parent for path in absolute] or [Path()]))
    return {str(path): str(path.relative_to(shared.parent)) for path in absolute}


def add_search(report: Report, queries: Sequence[Path], found: Matches) -> None:
    shown = _relative_names([name for names in found.names for name in names])
    shown_queries = _relative_names(list(map(str, queries)))

    def row(position: int) -> Row:
        query = queries[position]
        wanted, matches = identity_in_path(query.absolute()), []
        for rank, name in enumerate(found.names[position]):
            label = found.labels[position][rank] or identity_in_path(Path(name))
            is_right = None if wanted is None or label is None else label_key(label) == wanted
            distance, is_missing = found.distances[position, rank], found.missing[position, rank]
            matches.append(
                Item(shown.get(name, name), label, Path(name), distance, is_right, is_missing)
            )
        return Row(Item(shown_queries.get(str(query), str(query)), wanted, query), matches)

    rows = [row(position) for position in range(len(queries))]
    marks = [[item.is_right for item in row.matches] for row in rows]
    wrong_before = [[*marked, True].index(True) for marked in marks]
    is_marked = [any(mark is not None for mark in marked) for marked in marks]
    report.notes.append(
        "Matches are marked where names give identities, as in camera folders or in Market-1501."
    )
    report.fill(rows.__getitem__, np.multiply(wrong_before, is_marked))
