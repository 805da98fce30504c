"""Riemannian manifold metric learning."""

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array, encode_labels, require_one_label_type
from riemetric._base import number_or_auto
from riemetric._native import core
from riemetric.learning.verification import Verifier
from riemetric.manifold_batch import Points, as_points


class RMML(Verifier):
    """Learns A in the squared distance tr(A (Tᵢ − Tⱼ)²), in closed form (Zhu et al., 2018).

    X is the output of ``GaussianEmbedding`` or ``Subspaces``, an array of SPD matrices (n, d, d),
    or an array of bases (n, d, k).

    Parameters
    ----------
    t : float from 0 to 1, or "auto"
        The weight of the similar pairs. "auto" chooses from 0.2, 0.4, 0.6 and 0.8 by
        cross-validation on the training data.
    regularization : float
        λ, added to the diagonals of both sums over pairs.
    solver : "printed", "full" or "airm"
        The paper's equation 21, the same without its halving, or the exact geodesic.
    pair_weighting : "sum", "ordered" or "mean"
    map : "log", "sqrt", "none" or a power
        Applied to a bare array of SPD matrices.

    Attributes
    ----------
    metric_ : array of shape (d, d)
    t_ : float
    threshold_ : float
        After ``fit_pairs``: the largest distance that is taken as "same".
    """

    model_: core.RmmlModel | None

    def __init__(
        self,
        t: float | str = 0.2,
        regularization: float = 0.1,
        solver: str = "printed",
        pair_weighting: str = "sum",
        map: str | float = "log",
    ) -> None:
        self.t = t
        self.regularization = regularization
        self.solver = solver
        self.pair_weighting = pair_weighting
        self.map = map

    def _options(self) -> core.RmmlOptions:
        return core.RmmlOptions(
            t=number_or_auto(self.t, "t"),
            regularization=self.regularization,
            solver=self.solver,
            pair_weighting=self.pair_weighting,
        )

    def _prepare(self, X: Points) -> core.ManifoldBatch:
        return as_points(X, self.map)

    def _solved(self) -> core.RmmlModel:
        check_is_fitted(self)
        # Partial fits that still lack a kind of pair have no model. Solving says which kind.
        return self.model_ or core.fit_rmml(self.gallery_, self.labels_, self._options())

    def _distances(self, queries: core.ManifoldBatch, gallery: core.ManifoldBatch) -> Array:
        return core.rmml_distances(self._solved(), queries, gallery)

    def _learn(self, items: core.ManifoldBatch, labels: Array) -> None:
        self.model_ = core.fit_rmml(items, labels, self._options())

    def _learn_pairs(
        self, items: core.ManifoldBatch, first: Array, second: Array, same: Array
    ) -> None:
        self.model_ = core.fit_rmml_pairs(items, first, second, same, self._options())

    def _paired(self, items: core.ManifoldBatch, first: Array, second: Array) -> Array:
        return core.paired_distances([self._solved()], items, first, second).ravel()

    def _fold_distances(
        self, items: core.ManifoldBatch, first: Array, second: Array, same: Array, folds: Array
    ) -> Array:
        models = core.fit_rmml_without_each_fold(items, first, second, same, folds, self._options())
        return core.paired_distances(models, items, first, second)

    @property
    def metric_(self) -> Array:
        return self._solved().metric

    @property
    def t_(self) -> float:
        return self._solved().t

    def partial_fit(self, X: Points, y: ArrayLike, classes: object = None) -> Self:
        """Adds items, of known or new classes. The result equals one ``fit`` on all of them."""
        return self.merge(self._batch(X, y))

    def _batch(self, X: Points, y: ArrayLike) -> "RMML":
        batch = RMML()
        batch.gallery_, batch.labels_ = self._prepare(X), batch._encode(y)
        return batch

    def merge(self, other: "RMML") -> Self:
        """Takes in all that `other` was fitted on, by adding up the sums of both."""
        joined = copy(self)._absorb(other)
        has_both_kinds = 1 < len(joined.classes_) < len(joined.labels_)
        if has_both_kinds and self.t == "auto":
            joined._learn(joined.gallery_, joined.labels_)
        elif has_both_kinds:
            joined.model_ = core.solve_rmml(joined.statistics_, self._options())
        self.__dict__.update(joined.__dict__)
        return self

    def _absorb(self, other: "RMML") -> Self:
        """Adds the sums and the items, and leaves the metric unsolved."""
        if "gallery_" not in vars(other) or hasattr(self, "threshold_"):
            raise ValueError("RMML: only fits on class labels can be joined; fit both on labels")
        parts = [part for part in (self, other) if hasattr(part, "gallery_")]
        require_one_label_type(parts[0].classes_, other.classes_, "RMML: the labels of the fits")
        y = np.concatenate([part.classes_[part.labels_] for part in parts])
        classes, labels = encode_labels(y, "y")
        statistics, gallery = other._statistics(classes), other.gallery_
        if len(parts) == 2:
            statistics = core.merge(self._statistics(classes), statistics)
            gallery = core.concatenate(self.gallery_, gallery)
        self.model_ = None
        self.statistics_: core.RmmlStatistics = statistics
        self.classes_, self.labels_, self.gallery_ = classes, labels, gallery
        return self

    def _statistics(self, classes: Array) -> core.RmmlStatistics:
        """The sums of this fit, with labels that are positions in `classes`."""
        codes = np.searchsorted(classes, self.classes_)
        if not hasattr(self, "statistics_"):
            return core.rmml_statistics(self.gallery_, codes[self.labels_])
        if len(codes) == len(classes):
            return self.statistics_
        groups = [group.replace(label=codes[group.label]) for group in self.statistics_.classes]
        return self.statistics_.replace(classes=groups)

    def kernel(self, X: Points, Y: Points | None = None) -> Array:
        """tr(A Tᵢ Tⱼ), the inner product behind the learned distance."""
        rows = self._prepare(X)
        return core.embedded_kernel(rows, rows if Y is None else self._prepare(Y), self.metric_)
