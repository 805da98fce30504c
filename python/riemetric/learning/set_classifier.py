"""The default classifier of sets."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array
from riemetric._base import EmbeddingClassifier
from riemetric._native import core
from riemetric.descriptors.sets import Sets, as_sets


class SetClassifier(EmbeddingClassifier):
    """Sets in, labels out, with nothing to tune and at any scale of the features.

    It is kernel LDA on the sum of RMML's SPD kernel and the projection kernel. A set is
    (frames, features), or images (frames, height, width[, 3]), whose gradients and colours are
    then used as well.
    """

    def fit(self, X: Sets, y: ArrayLike) -> Self:
        self.model_ = core.fit_set_classifier(as_sets(X), self._encode(y))
        return self

    def transform(self, X: Sets) -> Array:
        """Discriminant coordinates, one fewer than there are classes."""
        check_is_fitted(self, "model_")
        return core.set_coordinates(self.model_, as_sets(X))

    def predict(self, X: Sets) -> Array:
        check_is_fitted(self, "model_")
        return self._decode(core.set_labels(self.model_, as_sets(X)))
