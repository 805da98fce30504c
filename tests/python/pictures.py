"""Small pictures, and trees of files."""

from pathlib import Path

import numpy as np
from PIL import Image


def pixels_of(who, shot=0):
    """Each identity has its own blocks of colour, and each shot its own noise."""
    blocks = np.random.default_rng(who).integers(30, 225, (4, 2, 3)).repeat(8, 0).repeat(8, 1)
    noise = np.random.default_rng([who, shot, 1]).normal(0, 8, blocks.shape)
    return (blocks + noise).clip(0, 255).astype(np.uint8)


def picture(path, who, shot=0):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels_of(who, shot)).save(path)
    return Path(path)


def touch(root, names):
    """Empty files, since reading a data set decodes nothing."""
    for name in names.split() if isinstance(names, str) else names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root
