"""Riemannian manifold metric learning."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array, as_flags, as_pairs, encode_labels
from riemetric._base import GalleryClassifier, number_or_auto
from riemetric._native import core
from riemetric.manifold_batch import Points, as_points


class RMML(GalleryClassifier):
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

    def _start(self, model: core.RmmlModel | None) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self.model_ = model

    @property
    def metric_(self) -> Array:
        return self._solved().metric

    @property
    def t_(self) -> float:
        return self._solved().t

    def fit(self, X: Points, y: ArrayLike) -> Self:
        points = self._prepare(X)
        self._start(core.fit_rmml(points, encode_labels(y, "y")[1], self._options()))
        self.gallery_, self.labels_ = points, self._encode(y)
        return self

    def partial_fit(self, X: Points, y: ArrayLike, classes: object = None) -> Self:
        """Adds items, of known or new classes. The result equals one ``fit`` on all of them."""
        batch = RMML()
        batch.gallery_, batch.labels_ = self._prepare(X), batch._encode(y)
        return self.merge(batch)

    def merge(self, other: "RMML") -> Self:
        """Takes in all that `other` was fitted on, by adding up the sums of both."""
        if "gallery_" not in vars(other) or hasattr(self, "threshold_"):
            raise ValueError("RMML: only fits on class labels can be joined; fit both on labels")
        parts = [part for part in (self, other) if hasattr(part, "gallery_")]
        if len({part.classes_.dtype.kind in "SUO" for part in parts}) > 1:
            raise ValueError("RMML: one fit has text labels and the other numbers; use one type")
        y = np.concatenate([part.classes_[part.labels_] for part in parts])
        classes, labels = encode_labels(y, "y")
        statistics, gallery = other._statistics(classes), other.gallery_
        if len(parts) == 2:
            statistics = core.merge(self._statistics(classes), statistics)
            gallery = core.concatenate(self.gallery_, gallery)
        model = None
        if self.t == "auto" and 1 < len(classes) < len(y):
            model = core.fit_rmml(gallery, labels, self._options())
        elif 1 < len(classes) < len(y):
            model = core.solve_rmml(statistics, self._options())
        self._start(model)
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

    def fit_pairs(self, X: Points, pairs: ArrayLike, same: ArrayLike) -> Self:
        """Learns the metric and a threshold from pairs (m, 2) of indices into X, without labels."""
        points, sides, flags = self._prepare(X), as_pairs(pairs), as_flags(same)
        model = core.fit_rmml_pairs(points, *sides, flags, self._options())
        self._start(model)
        self.threshold_ = core.best_threshold(
            core.paired_distances([model], points, *sides)[0], flags
        )
        return self

    def paired_distance(self, X: Points, pairs: ArrayLike) -> Array:
        """The squared distance of each pair of indices into X."""
        (distances,) = core.paired_distances([self._solved()], self._prepare(X), *as_pairs(pairs))
        return np.asarray(distances)

    def predict_pairs(self, X: Points, pairs: ArrayLike) -> Array:
        """Whether each pair shows one identity. It needs ``fit_pairs``."""
        check_is_fitted(self, "threshold_", msg="RMML has no threshold; call fit_pairs first")
        return self.paired_distance(X, pairs) <= self.threshold_

    def fold_distances(
        self, X: Points, pairs: ArrayLike, same: ArrayLike, folds: ArrayLike
    ) -> Array:
        """Every pair's distance under the metric learned without each fold: (folds, pairs).

        Pass the result to ``evaluate_verification``. The estimator itself is not fitted.
        """
        points, sides = self._prepare(X), as_pairs(pairs)
        models = core.fit_rmml_without_each_fold(
            points, *sides, as_flags(same), encode_labels(folds, "folds")[1], self._options()
        )
        return core.paired_distances(models, points, *sides)
