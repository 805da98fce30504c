"""What all descriptors of single images share, and their fusion."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array
from riemetric._base import Estimator
from riemetric._native import core
from riemetric._parallel import for_parts
from riemetric.io.images import as_image, as_image_sources


class ImageDescriptor(TransformerMixin, Estimator, ABC):
    """Describes each image by itself, then normalises with statistics of the training images.

    To try many splits, call ``describe`` once, and ``fit_normalize`` and ``normalize`` on each
    split's rows.
    """

    @abstractmethod
    def _parts(self) -> list[core.ImagePart]: ...

    def _has_external(self) -> bool:
        return False

    def _fill_external(self, images: list[Array], target: Array) -> None:
        """Writes the columns that the C++ module does not compute."""

    @property
    def n_features(self) -> int:
        """The length of a descriptor."""
        return core.descriptor_length(self._parts())

    @property
    def xqda_regularization(self) -> float:
        """The ``regularization`` of XQDA that suits this descriptor's scale."""
        return core.xqda_regularization(self._parts())

    def describe(self, images: Iterable[Any], dtype: DTypeLike = np.float64) -> Array:
        """Descriptors before normalisation, one row per image. This needs no fitting."""
        sources, parts = as_image_sources(images), self._parts()
        shape = len(sources), core.descriptor_length(parts)
        core.require_memory(
            shape[0] * shape[1] * np.dtype(dtype).itemsize, f"describing {shape[0]} images"
        )
        rows = np.empty(shape, dtype)
        for_parts(
            len(sources),
            lambda items: self._fill(sources, items, parts, rows[items.start : items.stop]),
            8,
        )
        return rows

    def _fill(
        self, sources: list[Any], items: Iterable[int], parts: list[core.ImagePart], rows: Array
    ) -> None:
        pixels = [as_image(sources[item], f"image {item}") for item in items]
        core.describe(pixels, parts, rows)
        self._fill_external(pixels, rows)

    def fit_normalize(self, descriptors: Array) -> Array:
        """Fits on rows from ``describe``, normalises them in place, and returns them."""
        self.model_ = core.fit_normalize(self._parts(), descriptors)
        return descriptors

    def normalize(self, descriptors: Array) -> Array:
        """Normalises rows from ``describe`` in place, and returns them."""
        if not self._learns():
            core.fit_normalize(self._parts(), descriptors)
            return descriptors
        check_is_fitted(self, "model_")
        core.normalize(self.model_, descriptors)
        return descriptors

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Fits the normalisation on uint8 arrays, Pillow images or paths, of any size."""
        self.fit_transform(X if self._learns() else [])
        return self

    def transform(self, X: Iterable[Any]) -> Array:
        """Normalised descriptors, one row per image."""
        check_is_fitted(self)
        return self.normalize(self.describe(X))

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Array:
        return self.fit_normalize(self.describe(X))

    def _learns(self) -> bool:
        return str(getattr(self, "normalization", "")).lower() not in ("none", "l2")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_") or not self._learns()


class Fusion(ImageDescriptor):
    """Several image descriptors joined into one vector of unit length.

    Parameters
    ----------
    descriptors : sequence of image descriptors
        Each keeps its own normalisation, or gets "l2" if it has none.
    weights : sequence of float, or None for equal ones
        The share of the squared length that each descriptor has.
    """

    def __init__(
        self, descriptors: Sequence[ImageDescriptor] = (), weights: Sequence[float] | None = None
    ) -> None:
        self.descriptors = descriptors
        self.weights = weights

    def _parts(self) -> list[core.ImagePart]:
        weights = [1.0] * len(self.descriptors) if self.weights is None else self.weights
        if not self.descriptors or len(weights) != len(self.descriptors) or min(weights) <= 0:
            raise ValueError("Fusion needs descriptors, and one positive weight for each")
        return [
            part
            for descriptor, weight in zip(self.descriptors, weights, strict=True)
            for part in core.weighted(descriptor._parts(), weight / sum(weights))
        ]

    def _has_external(self) -> bool:
        return any(descriptor._has_external() for descriptor in self.descriptors)

    def _fill_external(self, images: list[Array], target: Array) -> None:
        first = 0
        for descriptor in self.descriptors if self._has_external() else ():
            last = first + descriptor.n_features
            descriptor._fill_external(images, target[:, first:last])
            first = last
