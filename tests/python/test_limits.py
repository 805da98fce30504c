"""Input past a limit is refused quickly, under a cap on memory and time."""

import os
import resource
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import riemetric as rm
from PIL import Image


def capped(*arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))

    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        preexec_fn=limit,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=60,
    )


JOBS = """
import numpy as np, riemetric as rm
images, labels = [np.zeros((8, 8, 3), np.uint8)] * 12_000, np.arange(12_000) // 2
sets = np.random.default_rng(0).random((12_000, 2, 3))
for job in (
    lambda: rm.GOG().describe(images),
    lambda: rm.Reidentifier().fit(images, labels),
    lambda: rm.SetClassifier().fit(sets, labels),
    lambda: rm.GMML().fit(np.ones((4, 8000)), labels[:4]),
    lambda: rm.geometry.pairwise_distance(np.ones((30_000, 1, 1))),
    lambda: rm.rerank(np.ones((30_000, 2)), np.ones((30_000, 2))),
):
    try:
        job()
    except MemoryError as error:
        print(error)
"""


def test_a_job_that_cannot_fit_says_what_it_needs():
    lines = capped("-c", JOBS).stdout.splitlines()
    assert [line.endswith("GB, but 2.0 GB is the limit") for line in lines] == [True] * 6


def test_an_image_that_claims_ten_gigapixels_is_named(tmp_path):
    Image.new("L", (1, 1)).save(path := tmp_path / "huge.png")
    content = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", 10**5, 10**5) + content[24:29]
    path.write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])
    done = capped("-m", "riemetric", "extract", tmp_path, "-o", tmp_path / "rows.npy")
    assert done.returncode == 2
    assert "huge.png" in done.stderr
    assert "exceeds limit" in done.stderr


@pytest.mark.parametrize(
    ("name", "start", "command", "cause"),
    [
        ("table.csv", b"path,label\n", "evaluate", "limit of 500 MB"),
        ("model", struct.pack("<Q", 10**9 - 8) + b"{", "info", "not a file that riemetric wrote"),
    ],
)
def test_a_huge_file_is_refused(tmp_path, name, start, command, cause):
    (tmp_path / name).write_bytes(start)
    os.truncate(tmp_path / name, 10**9)
    done = capped("-m", "riemetric", command, tmp_path / name)
    assert done.returncode == 2
    assert cause in done.stderr


def test_kernel_methods_state_their_limit():
    with pytest.raises(ValueError, match="limit of 16384"):
        rm.CDL().fit(np.ones((20_000, 1, 1)), np.arange(20_000) % 2)


def test_help_imports_no_numerical_library():
    done = capped("-X", "importtime", "-m", "riemetric", "--help")
    assert done.returncode == 0
    assert "numpy" not in done.stderr


def test_set_classifier_counts_its_descriptors_before_it_starts():
    sets = "numpy.ones((3000, 90, 20, 20), 'u1'), [0, 1] * 1500"
    job = f"import numpy, riemetric; riemetric.SetClassifier().fit({sets})"
    assert "SetClassifier on these sets needs" in capped("-c", job).stderr


@pytest.mark.parametrize("model", [rm.CHISD(), rm.AHISD("rbf"), rm.MMD()], ids=repr)
def test_a_set_above_the_limit_is_refused_by_fit(rng, model):
    with pytest.raises(ValueError, match="set 1 has 6001 frames"):
        model.fit([rng.normal(size=(9, 3)), rng.normal(size=(6001, 3))], [0, 1])
