"""What a report shows of a ranking or a classification."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.datasets.dataset import Dataset
from riemetric.evaluation import RankingScores
from riemetric.protocols.splitting import Trial, telling_cameras
from riemetric.reports.page import Confusion, Item, Report, Row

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
    report.fill(row, scores.first_ranks - 1)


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
    report.fill(row, wrong * (1 + nearer))
