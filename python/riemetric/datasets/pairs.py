"""Tables of pairs for verification."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from riemetric._arrays import Array
from riemetric.datasets.dataset import Dataset
from riemetric.datasets.listings import read_answers
from riemetric.datasets.spelling import numbered
from riemetric.datasets.splits import ItemIndex
from riemetric.datasets.tables import read_table

_FOLDS = 10


@dataclass(frozen=True)
class Pairs:
    items: Array
    same: Array
    folds: Array


def read_pairs(path: Path, data: Dataset) -> Pairs:
    """The columns first, second, same and fold. Without folds, each kind is dealt into ten.

    Pairs with an item that the data has left out are counted in its account.
    """
    table = read_table(path, ("first", "second", "same"))
    index = ItemIndex([*data.names.tolist(), *(name for name, _ in data.dropped)])
    items = np.array([index.find_all(table, side) for side in ("first", "second")]).T
    same = np.array(read_answers(table, table.required("same"), "same"))
    if (named := table.optional("fold")) is not None:
        folds = np.array(numbered(named))
    else:
        folds = np.where(same, same.cumsum(), (~same).cumsum()) % _FOLDS
    whole = (items < len(data)).all(axis=1)
    data.account.left_out["pairs with an item that is left out"] += int((~whole).sum())
    data.account.left_out["items in no pair"] += len(data) - len(np.unique(items[whole]))
    data.account.unused += [f"{name} of {path.name}" for name in table.unused()]
    return Pairs(items[whole], same[whole], folds[whole])
