"""Runs a pretrained network from timm. Only this module needs the extra "cnn"."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from riemetric._arrays import Array

try:
    import timm
    import torch
except ImportError as error:
    raise ImportError("CNNFeatures needs timm; run: pip install 'riemetric[cnn]'") from error


class Network:
    """A model by its name on Hugging Face, or from a folder that timm saved."""

    def __init__(self, source: str) -> None:
        address = f"local-dir:{source}" if Path(source).is_dir() else f"hf-hub:{source}"
        try:
            self._model = timm.create_model(address, pretrained=True).eval()
        except Exception as error:
            raise ValueError(
                f"{source}: cannot be loaded ({error}); give a timm model's name on Hugging Face, "
                "or a folder with its config.json and model.safetensors"
            ) from error
        config = timm.data.resolve_model_data_config(self._model)
        self._mean, self._std = (
            torch.tensor(config[key])[:, None, None] for key in ("mean", "std")
        )
        self.preprocessing = f"mean {list(config['mean'])}, std {list(config['std'])}"
        self.channel_count = cache(self._channel_count)
        digest = hashlib.sha256()
        for tensor in self._model.state_dict().values():
            digest.update(tensor.numpy().tobytes())
        self.weights_hash = digest.hexdigest()

    def feature_maps(self, pixels: Array, layer: int) -> Array:
        """From uint8 (images, height, width, 3) to (images, rows, columns, channels)."""
        batch = (torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255 - self._mean) / self._std
        try:
            with torch.inference_mode():
                (maps,) = self._model.forward_intermediates(
                    batch, indices=[layer], stop_early=True, intermediates_only=True
                )
        except (AssertionError, AttributeError, RuntimeError) as error:
            raise ValueError(
                f"the network gives no layer {layer} for images of {pixels.shape[1:3]} ({error}); "
                "choose another layer or image_size"
            ) from error
        return np.ascontiguousarray(maps.permute(0, 2, 3, 1).numpy())

    def _channel_count(self, layer: int, height: int, width: int) -> int:
        return int(self.feature_maps(np.zeros((1, height, width, 3), np.uint8), layer).shape[3])


@lru_cache(maxsize=2)
def _load(source: str, version: object) -> Network:
    return Network(source)


def load_network(source: str) -> Network:
    """A folder is read again once a file in it has changed."""
    files = Path(source).iterdir() if Path(source).is_dir() else ()
    stats = (file.stat() for file in sorted(files) if file.is_file())
    return _load(source, tuple((status.st_size, status.st_ctime_ns) for status in stats))
