"""What a report shows of a ranking, a classification or a search."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.datasets.dataset import Dataset
from riemetric.datasets.file_names import identity_in_path
from riemetric.evaluation import RankingScores
from riemetric.protocols.splitting import Trial, telling_cameras
from riemetric.reports.page import MOST_FAILURES, MOST_QUERIES, Confusion, Item, Report, Row
from riemetric.retrieval import Matches

_MATCHES_SHOWN = 10
_MOST_CLASSES = 40


def _item(data: Dataset, index: int) -> Item:
    source = data.items[index]
    picture = source[len(source) // 2] if isinstance(source, list) else source
    return Item(
        str(data.names[index]),
        str(data.labels[index]),
        None if isinstance(picture, np.ndarray) else picture,
    )


def _row(data: Dataset, query: int, candidates: Array, distances: Array, outcome: str) -> Row:
    count = min(_MATCHES_SHOWN, len(candidates))
    matches = [
        replace(
            _item(data, int(candidates[j])),
            distance=float(distances[j]),
            is_right=bool(data.labels[candidates[j]] == data.labels[query]),
        )
        for j in (core.nearest(distances.astype(float), count) if count else [])
    ]
    return Row(_item(data, query), matches, outcome)


def _fill(report: Report, row: Callable[[int], Row], badness: Array) -> None:
    """A query with no badness is no failure."""
    count = len(badness)
    shown = np.linspace(0, count - 1, min(count, MOST_QUERIES)).round().astype(int)
    report.rows = [row(query) for query in shown]
    worst = np.argsort(-badness, kind="stable")[:MOST_FAILURES]
    report.failures = [row(query) for query in worst if badness[query] > 0]
    if count > MOST_QUERIES:
        report.notes.append(f"These are {MOST_QUERIES} of the {count} queries, evenly spaced.")


def add_ranking(
    report: Report, data: Dataset, trial: Trial, distances: Array, scores: RankingScores
) -> None:
    cameras = telling_cameras(data)

    def row(position: int) -> Row:
        query, rank = trial.queries[position], scores.first_ranks[position]
        kept = np.ones(len(trial.gallery), bool)
        if cameras is not None:
            kept = data.labels[trial.gallery] != data.labels[query]
            kept |= cameras[trial.gallery] != cameras[query]
        outcome = f"first match at rank {rank}" if rank else "no match in the gallery"
        return _row(data, query, trial.gallery[kept], distances[position, kept], outcome)

    report.notes.append("From the first trial of the first method.")
    _fill(report, row, scores.first_ranks - 1)


def add_classification(
    report: Report,
    data: Dataset,
    splits: Sequence[Trial],
    predictions: Sequence[Array],
    distances: Array,
) -> None:
    """Predictions are positions among the sorted labels. Distances are those of the first split."""
    classes, codes = np.unique(data.labels, return_inverse=True)
    truth = codes[np.concatenate([split.queries for split in splits])]
    counts = np.zeros((len(classes), len(classes)), np.int32)
    np.add.at(counts, (truth, np.concatenate(predictions)), 1)
    errors = counts.sum(0) + counts.sum(1) - 2 * counts.diagonal()
    kept = np.sort(np.argsort(-errors, kind="stable")[:_MOST_CLASSES])
    caption = "The first method over all trials. Rows are true classes, and columns predictions."
    if len(kept) < len(classes):
        caption += f" These are the {len(kept)} most confused of {len(classes)} classes."
    report.confusion = Confusion(classes[kept].tolist(), counts[np.ix_(kept, kept)], caption)

    split, predicted = splits[0], predictions[0]
    wrong = predicted != codes[split.queries]

    def row(position: int) -> Row:
        outcome = f"classified {'wrongly' if wrong[position] else 'rightly'} as "
        outcome += classes[predicted[position]]
        return _row(data, split.queries[position], split.train, distances[position], outcome)

    # The worst errors have the most training items nearer than the first of their own class.
    own = np.where(codes[split.train] == codes[split.queries, None], distances, np.inf)
    nearer = (distances < own.min(1, keepdims=True)).sum(1)
    report.notes.append("The nearest training items, in the first trial of the first method.")
    _fill(report, row, wrong * (1 + nearer))


def add_search(report: Report, queries: Sequence[Path], found: Matches) -> None:
    def row(position: int) -> Row:
        query = queries[position]
        wanted, matches = identity_in_path(query.absolute()), []
        for name, distance in zip(found.names[position], found.distances[position], strict=True):
            label = identity_in_path(Path(name))
            is_right = None if wanted is None or label is None else label == wanted
            matches.append(Item(name, label, Path(name), float(distance), is_right))
        return Row(Item(str(query), wanted, query), matches)

    rows = [row(position) for position in range(len(queries))]
    marks = [[item.is_right for item in row.matches] for row in rows]
    wrong_before = [[*marked, True].index(True) for marked in marks]
    is_marked = [any(mark is not None for mark in marked) for marked in marks]
    report.notes.append(
        "Matches are marked where names give identities, as in camera folders or in Market-1501."
    )
    _fill(report, rows.__getitem__, np.multiply(wrong_before, is_marked))
