"""Learning from pairs, where identities are unknown."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array, as_flags, as_pairs, encode_labels
from riemetric._base import GalleryClassifier
from riemetric._native import core


class Verifier(GalleryClassifier):
    """A learner that can also be trained on, and decide, pairs of indices into X."""

    @abstractmethod
    def _learn(self, items: Any, labels: Array) -> None: ...

    @abstractmethod
    def _learn_pairs(self, items: Any, first: Array, second: Array, same: Array) -> None: ...

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _paired(self, items: Any, first: Array, second: Array) -> Array:
        def one(index: int) -> Any:
            if not 0 <= index < len(items):
                raise ValueError(f"a pair names item {index}; items are 0 to {len(items) - 1}")
            return (
                items[index : index + 1]
                if isinstance(items, list)
                else core.take(items, np.array([index]))
            )

        return np.array(
            [self._distances(one(i), one(j))[0, 0] for i, j in zip(first, second, strict=True)]
        )

    def fit(self, X: Any, y: ArrayLike) -> Self:
        items, labels = self._prepare(X), encode_labels(y, "y")[1]
        if len(labels) != len(items):
            raise ValueError(f"y has {len(labels)} entries for {len(items)} items; give one each")
        self._forget()
        self._learn(items, labels)
        self.gallery_, self.labels_ = items, self._encode(y)
        return self

    def fit_pairs(self, X: Any, pairs: ArrayLike, same: ArrayLike) -> Self:
        """Learns the metric and ``threshold_`` from pairs (m, 2), without class labels."""
        items, sides, flags = self._prepare(X), as_pairs(pairs), as_flags(same)
        self._forget()
        self._learn_pairs(items, *sides, flags)
        self.threshold_ = core.best_threshold(self._paired(items, *sides), flags)
        return self

    def paired_distance(self, X: Any, pairs: ArrayLike) -> Array:
        check_is_fitted(self)
        return self._paired(self._prepare(X), *as_pairs(pairs))

    def predict_pairs(self, X: Any, pairs: ArrayLike) -> Array:
        """Whether each pair shows one identity. It needs ``fit_pairs``."""
        check_is_fitted(self, "threshold_", msg="%(name)s has no threshold; call fit_pairs first")
        return self.paired_distance(X, pairs) <= self.threshold_

    def fold_distances(self, X: Any, pairs: ArrayLike, same: ArrayLike, folds: ArrayLike) -> Array:
        """Every pair's distance under the model learned without each fold: (folds, pairs).

        Pass the result to ``evaluate_verification``. The estimator itself is not fitted.
        """
        return self._fold_distances(
            self._prepare(X), *as_pairs(pairs), as_flags(same), encode_labels(folds, "folds")[1]
        )

    def _fold_distances(
        self, items: Any, first: Array, second: Array, same: Array, folds: Array
    ) -> Array:
        rows = []
        for fold in np.unique(folds):
            learner, training = clone(self), folds != fold
            learner._learn_pairs(items, first[training], second[training], same[training])
            rows.append(learner._paired(items, first, second))
        return np.array(rows)
