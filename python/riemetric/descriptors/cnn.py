"""Features from a pretrained network."""

import os
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.descriptors.sets import Frames
from riemetric.io.images import as_image_sources, as_images

_BATCH = 8


class CNNFeatures(ImageDescriptor):
    """A layer of a pretrained network, pooled over strips or kept as a set of local features.

    It needs ``pip install 'riemetric[cnn]'``.

    Parameters
    ----------
    model : str or path
        A timm model's name on Hugging Face, or a folder with config.json and model.safetensors.
    layer : int
        A stage of the network. For ResNet, 0 is conv1 and 4, or -1, is conv5.
    pooling : "strips" or None
        "strips" gives one vector per image. None gives a set (places, channels) per image, for
        ``GaussianEmbedding`` or ``Subspaces``, and is not normalised.
    normalization : "extrinsic", "l2" or None
    image_size : (height, width) or None
        None is 256×128 for strips, and 320×320 for sets.
    strips : int
    mirror : bool
        Averages the strips with those of the mirror image.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "timm/resnet50.a1_in1k",
        layer: int = -1,
        pooling: str | None = "strips",
        normalization: str | None = "extrinsic",
        *,
        image_size: Sequence[int] | None = None,
        strips: int = 7,
        mirror: bool = False,
    ) -> None:
        self.model = model
        self.layer = layer
        self.pooling = pooling
        self.normalization = normalization
        self.image_size = image_size
        self.strips = strips
        self.mirror = mirror

    @property
    def weights_hash(self) -> str:
        """The SHA-256 of the network's weights."""
        return str(vars(self).get("weights_hash_") or self._network().weights_hash)

    def _network(self) -> Any:
        network = _runtime().load_network(os.fspath(self.model))
        if network.weights_hash != vars(self).get("weights_hash_", network.weights_hash):
            raise ValueError(
                f"{self.model}: has other weights than when this model was saved; set `model` to "
                "a copy of those weights, or train again"
            )
        return network

    def _has_external(self) -> bool:
        return True

    def _size(self) -> tuple[int, ...]:
        return tuple(self.image_size or ((256, 128) if self.pooling else (320, 320)))

    def _maps(self, images: list[Any], mirrored: bool = False) -> Iterator[Array]:
        network = self._network()
        for first in range(0, len(images), _BATCH):
            batch = as_images(images[first : first + _BATCH])
            (pixels,) = Frames(self._size(), color=True).transform([batch])
            yield network.feature_maps(
                pixels[:, :, ::-1].copy() if mirrored else pixels, self.layer
            )

    def _parts(self) -> list[core.ImagePart]:
        if self.pooling != "strips":
            raise ValueError(f"a vector per image needs pooling='strips', not {self.pooling!r}")
        channels = _runtime().channel_count(os.fspath(self.model), self.layer, self._size())
        part = core.ImagePart(
            kind="external",
            external_length=self.strips * channels,
            normalization=self.normalization or "none",
        )
        return [part]

    def _fill_external(self, images: list[Array], target: Array) -> None:
        sides = (False, True) if self.mirror else (False,)
        for batch, views in enumerate(
            zip(*(self._maps(images, side) for side in sides), strict=True)
        ):
            # Side by side, an image and its mirror image share their strips.
            maps = np.concatenate(views, axis=2)
            places = maps.reshape(len(maps), -1, maps.shape[3])
            target[batch * _BATCH :][:_BATCH] = core.pool_strips(places, maps.shape[2], self.strips)

    def _learns(self) -> bool:
        return self.pooling is not None and super()._learns()

    def transform(self, X: Iterable[Any]) -> Any:
        if self.pooling is not None:
            return super().transform(X)
        batches = self._maps(as_image_sources(X))
        return [maps.reshape(-1, maps.shape[2]) for batch in batches for maps in batch]

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Any:
        return self.transform(X) if self.pooling is None else super().fit_transform(X)


def _runtime() -> Any:
    return import_module("riemetric.descriptors.network")
