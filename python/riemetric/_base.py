"""What the estimators share."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from riemetric._arrays import (
    Array,
    as_labels,
    encode_labels,
    require_one_label_type,
    require_unmasked,
)
from riemetric._native import core

MetricChoice = str | dict[str, str]


class Estimator(BaseEstimator):
    """Takes sets, signals or matrices rather than a table."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags


class StatelessTransformer(TransformerMixin, Estimator):
    """Transforms each item by itself, so fitting does nothing."""

    def fit(self, X: object, y: object = None) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class Classifier(ClassifierMixin, Estimator):
    """A classifier with any type of label."""

    def _encode(self, y: ArrayLike) -> Array:
        if np.ndim(np.asarray(y)) != 1:
            column_or_1d(y, warn=True)
        classes, codes = encode_labels(y, "y")
        if classes.dtype.kind == "f" and (classes != classes.round()).any():
            raise ValueError("y is continuous, but a classifier needs class labels")
        self.classes_ = classes
        return codes

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the items whose predicted label is y, weighted by `sample_weight`."""
        check_is_fitted(self, "classes_")
        truth = as_labels(y, "y")
        require_one_label_type(truth, self.classes_, "y and the training labels")
        require_unmasked(sample_weight, "sample_weight")
        return float(super().score(X, truth, sample_weight))

    def _decode(self, codes: Array) -> Array:
        return self.classes_[codes]


class GalleryClassifier(Classifier, ABC):
    """Keeps its training items as ``gallery_``, and gives each query the nearest one's label."""

    gallery_: Any
    labels_: Array

    @abstractmethod
    def _prepare(self, X: Any) -> Any:
        """Items in the form that `_distances` takes."""

    @abstractmethod
    def _distances(self, queries: Any, gallery: Any) -> Array: ...

    def _neighbors(self) -> int:
        return 1

    def pairwise_distance(self, X: Any, Y: Any = None) -> Array:
        """The learner's distance from each item of X to each item of Y, or of X."""
        check_is_fitted(self)
        queries = self._prepare(X)
        return self._distances(queries, queries if Y is None else self._prepare(Y))

    def predict(self, X: Any) -> Array:
        check_is_fitted(self, "gallery_")
        distances = self._distances(self._prepare(X), self.gallery_)
        return self._decode(core.vote(distances, self.labels_, self._neighbors()))


class EmbeddingClassifier(TransformerMixin, Classifier, ABC):
    """A classifier whose distance is Euclidean between the coordinates from ``transform``."""

    model_: Any

    @abstractmethod
    def transform(self, X: Any) -> Array: ...

    def _vectors(self, X: Any) -> Array:
        return self.transform(X)

    def _signs(self) -> Array:
        return np.ones(len(getattr(self.model_, "discriminant", self.model_).offset))

    def pairwise_distance(self, X: Any, Y: Any = None) -> Array:
        """Squared distances from each item of X to each item of Y, or of X."""
        queries = self.transform(X)
        return core.squared_distances(queries, queries if Y is None else self.transform(Y))


def checked_table(estimator: BaseEstimator, X: ArrayLike, fitting: bool = False) -> Array:
    """scikit-learn's checks of shape and feature names. The C++ module checks the values."""
    require_unmasked(X, "X")
    options = {"dtype": [np.float64, np.float32], "order": "C", "ensure_all_finite": False}
    return np.asarray(validate_data(estimator, X, reset=fitting, **options))


def number_or_auto(value: float | str, name: str) -> float | None:
    if isinstance(value, str) and value != "auto":
        raise ValueError(f"{name} must be a number or 'auto', not {value!r}")
    return None if isinstance(value, str) else value


def metric_for(metric: MetricChoice, purpose: str) -> str:
    if isinstance(metric, dict) and purpose not in metric:
        raise ValueError(f"a dict of metrics needs the key {purpose!r}")
    return metric[purpose] if isinstance(metric, dict) else metric
