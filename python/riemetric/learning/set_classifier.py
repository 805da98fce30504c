"""The default classifier of sets."""

from typing import Self

from numpy.typing import ArrayLike

from riemetric._arrays import Array
from riemetric._base import DiscriminantClassifier, encode_classes
from riemetric._native import core
from riemetric.descriptors.sets import Sets, as_sets
from riemetric.state import State


class SetClassifier(DiscriminantClassifier):
    """Sets in, labels out, with nothing to tune and at any scale of the features.

    It is kernel LDA on the sum of RMML's SPD kernel and the projection kernel. A set is
    (frames, features), or images (frames, height, width[, 3]), whose gradients and colours are
    then used as well.
    """

    training_data_held = (
        "descriptors of every training set, in which its frames, such as faces, can be recognised"
    )

    def fit(self, X: Sets, y: ArrayLike) -> Self:
        classes, labels = encode_classes(y)
        self.state_ = State(core.fit_set_classifier(as_sets(X), labels), classes)
        return self

    def embed(self, X: Sets) -> Array:
        """Discriminant coordinates, one fewer than there are classes."""
        return core.set_coordinates(self.model_, as_sets(X))
