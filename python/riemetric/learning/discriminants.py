"""Kernel discriminants on SPD and Grassmann points."""

from abc import abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array
from riemetric._base import EmbeddingClassifier
from riemetric._native import core
from riemetric.learning.rmml import RMML
from riemetric.manifold_batch import ManifoldBatch, Points, as_points


class KernelDiscriminant(EmbeddingClassifier):
    """A discriminant on the kernel tr(A Tᵢ Tⱼ), where A is the identity or RMML's metric."""

    rmml: RMML | None = None

    @abstractmethod
    def _solve(self, kernel: Array, labels: Array) -> core.DiscriminantModel: ...

    def _points(self, X: Points) -> core.ManifoldBatch:
        return as_points(X, self.rmml.map if self.rmml else "log")

    def _kernel(self, points: core.ManifoldBatch) -> Array:
        return core.embedded_kernel(points, self.gallery_, self.metric_)

    def fit(self, X: Points, y: ArrayLike) -> Self:
        """X is what ``RMML`` takes: descriptors, SPD matrices or bases."""
        labels = self._encode(y)
        core.require_kernel_order(len(labels))
        self.gallery_ = self._points(X)
        self.metric_ = np.empty((0, 0))
        if self.rmml is not None:
            self.metric_ = clone(self.rmml).fit(ManifoldBatch(self.gallery_), labels).metric_
        self.model_ = self._solve(self._kernel(self.gallery_), labels)
        return self

    def transform(self, X: Points) -> Array:
        """Discriminant coordinates, or class scores for PLS."""
        check_is_fitted(self, "model_")
        return core.discriminant_coordinates(self.model_, self._kernel(self._points(X)))

    def predict(self, X: Points) -> Array:
        check_is_fitted(self, "model_")
        return self._decode(core.discriminant_labels(self.model_, self._kernel(self._points(X))))


class CDL(KernelDiscriminant):
    """Covariance discriminative learning (Wang, Guo, Davis and Dai, 2012).

    Parameters
    ----------
    method : "lda" or "pls"
    regularization : float
        The ridge of LDA.
    n_components : int or None
        The components of PLS; twice the number of classes by default.
    rmml : RMML or None
        If given, it is fitted first and its kernel is used.
    """

    def __init__(
        self,
        method: str = "lda",
        regularization: float = 0.01,
        n_components: int | None = None,
        rmml: RMML | None = None,
    ) -> None:
        self.method = method
        self.regularization = regularization
        self.n_components = n_components
        self.rmml = rmml

    def _solve(self, kernel: Array, labels: Array) -> core.DiscriminantModel:
        options = core.DiscriminantOptions(
            method=self.method,
            regularization=self.regularization,
            components=self.n_components or 0,
        )
        return core.fit_discriminant(kernel, labels, options)


class GDA(KernelDiscriminant):
    """Grassmann discriminant analysis (Hamm and Lee, 2008).

    Parameters
    ----------
    regularization : float
        The ridge on the scatter within classes.
    rmml : RMML or None
        If given, it is fitted first and its kernel is used.
    """

    def __init__(self, regularization: float = 1e-3, rmml: RMML | None = None) -> None:
        self.regularization = regularization
        self.rmml = rmml

    def _solve(self, kernel: Array, labels: Array) -> core.DiscriminantModel:
        options = core.DiscriminantOptions(method="gda", regularization=self.regularization)
        return core.fit_discriminant(kernel, labels, options)


class GGDA(KernelDiscriminant):
    """Graph-embedding discriminant analysis of subspaces (Harandi et al., 2011).

    Parameters
    ----------
    n_neighbors : int
        In the graphs within and between classes.
    beta : float
        The weight of the graph within classes.
    kappa : float
        The weight of the largest canonical correlation, added to the projection kernel.
    """

    def __init__(self, n_neighbors: int = 4, beta: float = 100.0, kappa: float = 0.0) -> None:
        self.n_neighbors = n_neighbors
        self.beta = beta
        self.kappa = kappa

    def _kernel(self, points: core.ManifoldBatch) -> Array:
        return core.ggda_kernel(points, self.gallery_, self.kappa)

    def _solve(self, kernel: Array, labels: Array) -> core.DiscriminantModel:
        return core.fit_ggda(kernel, labels, self.n_neighbors, self.beta)
