"""Geometric mean metric learning."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array
from riemetric._base import GalleryClassifier, checked_table, number_or_auto
from riemetric._native import core


class GMML(TransformerMixin, GalleryClassifier):
    """Learns A in the squared distance (x − y)ᵀ A (x − y), in closed form (Zadeh et al., 2016).

    Parameters
    ----------
    t : float from 0 to 1, or "auto"
        The weight of the similar pairs, as in ``RMML``.
    regularization : float
        Added to both diagonals, as a share of the mean variance between classes.
    n_neighbors : int
        The neighbours that vote in ``predict``.
    """

    def __init__(
        self, t: float | str = 0.5, regularization: float = 1e-6, n_neighbors: int = 1
    ) -> None:
        self.t = t
        self.regularization = regularization
        self.n_neighbors = n_neighbors

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        options = core.GmmlOptions(
            t=number_or_auto(self.t, "t"),
            regularization=self.regularization,
            neighbors=self.n_neighbors,
        )
        self.labels_ = self._encode(y)
        self.model_ = core.fit_gmml(checked_table(self, X, fitting=True), self.labels_, options)
        self.gallery_ = self._prepare(X)
        return self

    @property
    def metric_(self) -> Array:
        return core.product(self.model_.factor.T, self.model_.factor)

    @property
    def t_(self) -> float:
        return self.model_.t

    def transform(self, X: ArrayLike) -> Array:
        """Coordinates whose squared Euclidean distance is the learned one."""
        check_is_fitted(self, "model_")
        return self._prepare(X)

    _vectors = transform

    def _signs(self) -> Array:
        return np.ones(len(self.model_.factor))

    def _prepare(self, X: ArrayLike) -> Array:
        return core.transform(self.model_, checked_table(self, X))

    def _distances(self, queries: Array, gallery: Array) -> Array:
        return core.squared_distances(queries, gallery)

    def _neighbors(self) -> int:
        return self.n_neighbors

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        tags.input_tags.three_d_array = False
        return tags
