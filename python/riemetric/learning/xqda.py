"""Cross-view quadratic discriminant analysis."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array, encode_labels, optional_codes
from riemetric._base import checked_table
from riemetric._native import core


class XQDA(TransformerMixin, BaseEstimator):
    """A subspace and a metric from pairs of images in different cameras (Liao et al., 2015).

    Parameters
    ----------
    solver : "eigen" or "svd"
        The generalised eigenproblem of the paper, or the SVD of the authors' program, which
        reproduces published figures but whose distances can be negative.
    regularization : float
        The ridge λ on the scatter within identities. The default suits descriptors of about unit
        length; an image descriptor gives its own as ``xqda_regularization``.
    n_components : int or None
        A limit on the number of directions kept.
    distance : "quadratic" or "cosine"
        XQDA's own form, or 1 − cos in its space, which usually ranks better.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
    """

    def __init__(
        self,
        solver: str = "eigen",
        regularization: float = 1e-3,
        n_components: int | None = None,
        distance: str = "quadratic",
    ) -> None:
        self.solver = solver
        self.regularization = regularization
        self.n_components = n_components
        self.distance = distance

    def _options(self) -> core.XqdaOptions:
        if self.n_components == 0:
            raise ValueError("XQDA: n_components must be positive or None, not 0")
        return core.XqdaOptions(
            solver=self.solver,
            regularization=self.regularization,
            max_dimension=self.n_components or 0,
            distance=self.distance,
        )

    def fit(self, X: ArrayLike, y: ArrayLike, cameras: ArrayLike | None = None) -> Self:
        """Fit on one row per image with identities y. Without cameras, every pair counts.

        float32 features are multiplied in float32, which is twice as fast.
        """
        self.model_ = core.fit_xqda(
            checked_table(self, X, fitting=True),
            encode_labels(y, "y")[1],
            optional_codes(cameras, "cameras"),
            self._options(),
        )
        return self

    @property
    def components_(self) -> Array:
        mixing, basis = self.model_.mixing, self.model_.basis.astype(float)
        return core.product(mixing, basis) if mixing.size else basis

    @property
    def n_components_(self) -> int:
        return len(self.model_.basis)

    def _signs(self) -> Array:
        return self.model_.signs

    def _vectors(self, X: ArrayLike) -> Array:
        return core.transform(self.model_, checked_table(self, X))

    def transform(self, X: ArrayLike) -> Array:
        """Coordinates whose squared Euclidean distance is the learned one."""
        check_is_fitted(self, "model_")
        if (self._signs() < 0).any():
            raise ValueError(
                "XQDA: the SVD solver gave an indefinite metric, which has no coordinates; "
                "use pairwise_distance, or solver='eigen'"
            )
        return self._vectors(X)

    def pairwise_distance(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """Squared distances from each row of X to each row of Y, or of X."""
        check_is_fitted(self, "model_")
        queries = checked_table(self, X)
        return core.pairwise_distance(
            self.model_, queries, queries if Y is None else checked_table(self, Y)
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
