"""What all descriptors of single images share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.io.images import as_images


class ImageDescriptor(TransformerMixin, BaseEstimator, ABC):
    """Describes each image by itself, then normalises with statistics of the training images.

    To try many splits, call ``describe`` once, and ``fit_normalization`` and ``normalize`` on
    each split's rows.
    """

    normalization: str | None

    @abstractmethod
    def _block_lengths(self) -> Array:
        """The lengths of the parts that are normalised separately."""

    @abstractmethod
    def _describe(self, images: list[Array], target: Array) -> None: ...

    def describe(self, images: Iterable[Any], dtype: DTypeLike = np.float64) -> Array:
        """Descriptors before normalisation, one row per image. This needs no fitting."""
        pixels = as_images(images)
        descriptors = np.empty((len(pixels), self._block_lengths().sum()), dtype)
        self._describe(pixels, descriptors)
        return descriptors

    def fit_normalization(self, descriptors: Array) -> Self:
        """Fit on rows from ``describe``."""
        self.normalizer_ = core.fit_normalizer(
            descriptors, self._block_lengths(), self.normalization or "none"
        )
        return self

    def normalize(self, descriptors: Array) -> Array:
        """Normalise rows from ``describe`` in place, and return them."""
        if not self.__sklearn_tags__().requires_fit:
            self.fit_normalization(descriptors)
        check_is_fitted(self)
        core.normalize(self.normalizer_, descriptors)
        return descriptors

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Fit the normalisation on a list or array of uint8 images of any size."""
        needs_images = self.__sklearn_tags__().requires_fit
        return self.fit_normalization(self.describe(X if needs_images else []))

    def transform(self, X: Iterable[Any]) -> Array:
        """Normalised descriptors, one row per image."""
        check_is_fitted(self)
        return self.normalize(self.describe(X))

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Array:
        descriptors = self.describe(X)
        return self.fit_normalization(descriptors).normalize(descriptors)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.requires_fit = str(self.normalization).lower() not in ("none", "l2")
        return tags
