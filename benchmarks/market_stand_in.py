"""A data set with the shape of Market-1501, which may not be redistributed, made from VIPeR.

An identity is one person's upper body on another's legs. Training and test identities use
different people. Three cameras show VIPeR's first view and three its second, each with its own
colours, and every image has its own framing, light, blur, background and occluder.
"""

from harness import SHARED

# isort: split
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

FOLDER = Path(__file__).parents[1] / "build/stand-in"
CAMERAS = 6
GAINS = np.random.default_rng(0).uniform(0.85, 1.15, (CAMERAS, 3))


@cache
def views():
    folders = (SHARED / "data/viper" / camera for camera in ("cam_a", "cam_b"))
    return np.array(
        [
            [np.asarray(Image.open(p).convert("RGB")) for p in sorted(f.glob("*.bmp"))]
            for f in folders
        ]
    )


def photograph(people, camera, generator):
    view = views()[camera % 2]
    upper, lower = people
    scene = np.tile(view[generator.integers(len(view)), :, :8], (2, 10, 1))[:160]
    scene[16:144, 16:64] = np.vstack([view[upper, :64], view[lower, 64:]])
    top, left = generator.integers(16, 144), generator.integers(0, 64)
    scene[top : top + 32, left : left + 20] = view[generator.integers(len(view)), 30:62, 14:34][
        : 160 - top, : 80 - left
    ]
    box = np.array([16, 16, 64, 144]) + generator.normal(0, (4, 7, 4, 7)).clip(-15, 15)
    image = Image.fromarray(scene[:, :: generator.choice((1, -1))].copy())
    image = image.resize((64, 128), Image.Resampling.BILINEAR, tuple(box))
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(generator.uniform(0, 1.5)))) / 255
    gain = GAINS[camera] * generator.uniform(0.7, 1.2) * generator.uniform(0.93, 1.07, 3)
    lit = 255 * gain * pixels ** generator.uniform(0.8, 1.25) + generator.normal(0, 3, pixels.shape)
    return Image.fromarray(lit.clip(0, 255).astype(np.uint8))


def write_identity(job):
    root, identity, pool, counts = job
    generator = np.random.default_rng([identity + 1, *counts.values()])
    people = generator.choice(pool, 2)
    for folder, count in counts.items():
        for shot in range(count):
            # Junk and distractors are somebody else each time.
            people = generator.choice(pool, 2) if identity <= 0 else people
            camera = (identity + shot) % CAMERAS
            name = "-1" if identity < 0 else f"{identity:04}"
            suffix = ".jpg.jpg" if (identity + shot) % 400 == 399 else ".jpg"
            path = root / folder / f"{name}_c{camera + 1}s1_{shot:06}_00{suffix}"
            photograph(people, camera, generator).save(path, quality=90)


def deal(total, identities, generator):
    """At least two images each, and as uneven as the real set."""
    return 2 + generator.multinomial(total - 2 * identities, generator.dirichlet([2] * identities))


def stand_in(training=12_936):
    """The folder, which is written once. More training images bring more identities."""
    root = FOLDER / str(training)
    if (root / "query/Thumbs.db").exists():
        return root
    generator = np.random.default_rng(0)
    trained, tested = range(316), range(316, 632)
    shots = zip(deal(3368, 750, generator), deal(13_115, 750, generator), strict=True)
    jobs = [
        (root, 1 + i, tested, {"query": int(q), "bounding_box_test": int(g)})
        for i, (q, g) in enumerate(shots)
    ]
    jobs += [(root, i, tested, {"bounding_box_test": n}) for i, n in ((-1, 3819), (0, 2798))]
    for i, count in enumerate(deal(training, round(751 * training / 12_936), generator)):
        jobs.append((root, 751 + i, trained, {"bounding_box_train": int(count)}))
    folders = [root / name for name in ("bounding_box_train", "bounding_box_test", "query")]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(write_identity, jobs, chunksize=8))
    for folder in folders:
        (folder / "Thumbs.db").write_bytes(bytes(64))
    return root
