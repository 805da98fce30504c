"""The default for re-identification."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array
from riemetric._base import Estimator
from riemetric._native import core
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.io.images import as_image_sources
from riemetric.learning.xqda import XQDA
from riemetric.recipes import IMAGE_DESCRIPTORS, RANKING_METHODS

_ROWS_IN_MEMORY = 512


class Reidentifier(TransformerMixin, Estimator):
    """Images in, distances out: a descriptor, and XQDA on it. Each query is ranked by itself.

    Parameters
    ----------
    descriptor : an image descriptor, or None
        None fuses GOG, GOG after Retinex and LOMO, each averaged with its mirror image.
    xqda : XQDA or None
        None is the cosine distance, with the regularization that suits the descriptor.

    Attributes
    ----------
    descriptor_, xqda_ : the fitted steps
    """

    def __init__(self, descriptor: ImageDescriptor | None = None, xqda: XQDA | None = None) -> None:
        self.descriptor = descriptor
        self.xqda = xqda

    def fit(self, X: Iterable[Any], y: ArrayLike, cameras: ArrayLike | None = None) -> Self:
        """X holds uint8 arrays, Pillow images or paths; y the identities. Cameras are optional."""
        descriptor: ImageDescriptor = clone(self.descriptor or IMAGE_DESCRIPTORS["default"].build())
        suited = RANKING_METHODS["xqda-cosine"].build(regularization=descriptor.xqda_regularization)
        features = descriptor.fit_normalize(descriptor.describe(X, np.float32))
        self.xqda_: XQDA = clone(self.xqda or suited).fit(features, y, cameras)
        self.descriptor_ = descriptor
        return self

    def transform(self, X: Iterable[Any]) -> Array:
        """Short vectors, one per image, for ``vector_distance``."""
        check_is_fitted(self)
        images = as_image_sources(X)
        vectors = np.empty((len(images), self.xqda_.n_components_))
        for first in range(0, len(images), _ROWS_IN_MEMORY):
            part = slice(first, first + _ROWS_IN_MEMORY)
            rows = self.descriptor_.normalize(self.descriptor_.describe(images[part], np.float32))
            vectors[part] = core.transform(self.xqda_.model_, rows)
        return vectors

    def vector_distance(self, queries: Array, gallery: Array) -> Array:
        """Distances between vectors from ``transform``."""
        return core.signed_distances(queries, gallery, self.xqda_.model_.signs)

    def pairwise_distance(self, X: Iterable[Any], Y: Iterable[Any] | None = None) -> Array:
        """The distance from each image of X to each image of Y, or of X."""
        queries = self.transform(X)
        return self.vector_distance(queries, queries if Y is None else self.transform(Y))
