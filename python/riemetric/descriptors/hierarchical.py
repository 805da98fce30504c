"""Hierarchical Gaussian descriptors."""

from collections.abc import Sequence

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.descriptors.image_descriptor import ImageDescriptor


class GOG(ImageDescriptor):
    """Gaussian of Gaussians (Matsukawa, Okabe, Suzuki and Sato, 2016 and 2020).

    Parameters
    ----------
    preset : "2020" or "2016"
        The ridges. "2016" reproduces the authors' program.
    color_spaces : sequence of "rgb", "lab", "hsv" and "nrng"
        Each is described and normalised separately, and they are joined in this order.
    normalization : "extrinsic", "l2" or None
        "extrinsic" subtracts the training mean before scaling to unit length.
    """

    def __init__(
        self,
        preset: str = "2020",
        color_spaces: Sequence[str] = ("rgb", "lab", "hsv", "nrng"),
        normalization: str | None = "extrinsic",
    ) -> None:
        self.preset = preset
        self.color_spaces = color_spaces
        self.normalization = normalization

    def _options(self) -> core.HierarchicalOptions:
        spaces = [self.color_spaces] if isinstance(self.color_spaces, str) else self.color_spaces
        return core.gog_preset(str(self.preset)).replace(color_spaces=spaces)

    def _block_lengths(self) -> Array:
        return core.block_lengths(self._options())

    def _describe(self, images: list[Array], target: Array) -> None:
        core.describe(images, self._options(), target)
