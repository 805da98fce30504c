"""The default for re-identification."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array, encode_labels, optional_codes
from riemetric._base import Estimator
from riemetric._native import core
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.io.images import as_image_sources
from riemetric.learning.xqda import XQDA
from riemetric.recipes import IMAGE_DESCRIPTORS, RANKING_METHODS

RowSource = Callable[[Array], Array]
"""From the numbers of a few images to their float32 descriptors before normalisation."""


class Reidentifier(TransformerMixin, Estimator):
    """Images in, distances out: a descriptor, and XQDA on it. Each query is ranked by itself.

    Parameters
    ----------
    descriptor : an image descriptor, or None
        None fuses GOG, GOG after Retinex and LOMO, each averaged with its mirror image.
    xqda : XQDA or None
        None is the cosine distance, with the regularization that suits the descriptor.
    max_gigabytes : float
        The most for the training descriptors. With more images than fit, a sample gives a wide
        subspace, in which XQDA is solved on all of them.
    """

    def __init__(
        self,
        descriptor: ImageDescriptor | None = None,
        xqda: XQDA | None = None,
        max_gigabytes: float = 6.0,
    ) -> None:
        self.descriptor = descriptor
        self.xqda = xqda
        self.max_gigabytes = max_gigabytes

    def _descriptor(self) -> ImageDescriptor:
        return self.descriptor or IMAGE_DESCRIPTORS["default"].build()

    def _row_source(self, images: list[Any], parts: list[core.ImagePart]) -> RowSource:
        descriptor, length = self._descriptor(), core.descriptor_length(parts)
        if any(part.kind == "external" for part in parts) != descriptor._has_external():
            raise ValueError("the model's network features do not match its descriptor; fit again")

        def rows(items: Array) -> Array:
            table = np.empty((len(items), length), np.float32)
            descriptor._fill(images, items, parts, table)
            return table

        return rows

    def fit(self, X: Iterable[Any], y: ArrayLike, cameras: ArrayLike | None = None) -> Self:
        """X holds uint8 arrays, Pillow images or paths; y the identities. Cameras are optional."""
        images = as_image_sources(X)
        rows = self._row_source(images, self._descriptor()._parts())
        return self._fit_rows(len(images), rows, y, cameras)

    def _fit_rows(
        self, count: int, rows: RowSource, y: ArrayLike, cameras: ArrayLike | None
    ) -> Self:
        descriptor = self._descriptor()
        suited = RANKING_METHODS["xqda-cosine"].build(regularization=descriptor.xqda_regularization)
        options = core.ReidentifierOptions(
            parts=descriptor._parts(),
            xqda=(self.xqda or suited)._options(),
            max_gigabytes=self.max_gigabytes,
        )
        labels = encode_labels(y, "y")[1], optional_codes(cameras, "cameras")
        self.model_ = core.fit_reidentifier(count, rows, *labels, options)
        return self

    def transform(self, X: Iterable[Any]) -> Array:
        """Short vectors, one per image, for ``vector_distance``, ``rerank`` or a ``Gallery``."""
        check_is_fitted(self)
        images = as_image_sources(X)
        rows = self._row_source(images, self.model_.descriptor.parts)
        return core.image_vectors(self.model_, len(images), rows)

    _vectors = transform

    def _signs(self) -> Array:
        return self.model_.xqda.signs

    def vector_distance(self, queries: Array, gallery: Array) -> Array:
        """Distances between vectors from ``transform``."""
        return core.signed_distances(queries, gallery, self._signs())

    def pairwise_distance(self, X: Iterable[Any], Y: Iterable[Any] | None = None) -> Array:
        """The distance from each image of X to each image of Y, or of X."""
        queries = self.transform(X)
        return self.vector_distance(queries, queries if Y is None else self.transform(Y))
