import multiprocessing
import os
import resource
import shutil
import time

import model_samples as samples
import numpy as np
import pytest
import riemetric as rm
from hypothesis import given
from hypothesis import strategies as st

INPUTS = samples.make_inputs()
VECTORS = INPUTS["vectors"]
MODEL = samples.fitted("xqda", INPUTS)
NAMES = [f"item {i}" for i in range(12)]
PROCESSES = multiprocessing.get_context("forkserver")


@pytest.mark.parametrize(
    "name",
    [
        "reidentifier",
        "gog-xqda",
        "gmml",
        "cdl",
        "set-classifier",
        "rmml",
        "rmml-online",
        "leml",
        "pml",
    ],
)
def test_a_gallery_ranks_as_its_model_does(name, tmp_path):
    model, items = samples.fitted(name, INPUTS), INPUTS[samples.unfitted()[name][0]]
    assert rm.Gallery(model, tmp_path).add(items, NAMES) == 12
    found = rm.Gallery.open(tmp_path).search(items, top=20)
    expected = samples.outputs(name, model, INPUTS)["pairwise_distance"]
    tolerance = 1e-5 * np.abs(expected).max()
    np.testing.assert_allclose(found.distances, np.sort(expected), atol=tolerance)
    picked = [
        [row[NAMES.index(n)] for n in ns] for row, ns in zip(expected, found.names, strict=True)
    ]
    np.testing.assert_allclose(found.distances, picked, atol=tolerance)


@given(st.lists(st.tuples(st.booleans(), st.sets(st.sampled_from(NAMES)), st.integers(0, 1))))
def test_a_stored_gallery_behaves_like_a_dict(tmp_path_factory, changes):
    folder = tmp_path_factory.mktemp("gallery")
    gallery, expected = rm.Gallery(MODEL, folder), {}
    for adds, names, version in changes:
        if adds:
            new = {n: NAMES.index(n) + 100 * version for n in sorted(names)}
            rows = np.outer(list(new.values()), np.ones(gallery.dimension))
            assert gallery.add_vectors(rows, new, MODEL) == len(new.items() - expected.items())
            expected |= new
        else:
            assert gallery.remove(names) == len(names & expected.keys())
            expected = {name: value for name, value in expected.items() if name not in names}
    reopened = rm.Gallery.open(folder)
    assert dict(zip(reopened.names, reopened.vectors()[:, 0], strict=True)) == expected
    assert len(reopened) == len(expected)
    on_disk = b"".join(file.read_bytes() for file in folder.glob("segment*"))
    assert (b"item 7" in on_disk) == ("item 7" in expected)


@pytest.mark.parametrize("folder", sorted(samples.STORED.iterdir()), ids=lambda f: f.name)
def test_released_galleries_open_and_grow(folder, tmp_path):
    shutil.copytree(folder / "gallery", tmp_path / "gallery")
    gallery = rm.Gallery(rm.load(folder / "xqda.safetensors"), tmp_path / "gallery")
    with np.load(folder / "inputs.npz") as inputs:
        assert gallery.search(inputs["vectors"], 1).names == [[name] for name in NAMES]
    assert gallery.add(VECTORS[:1], ["new"]) == 1


def test_another_model_is_refused(tmp_path):
    other, gallery = rm.XQDA().fit(VECTORS[:9], samples.LABELS[:9]), rm.Gallery(MODEL, tmp_path)
    with pytest.raises(ValueError, match="from another model"):
        gallery.add_vectors(other.transform(VECTORS), NAMES, other)
    with pytest.raises(ValueError, match="indexed with another model"):
        rm.Gallery(other, tmp_path)
    rm.save(other, elsewhere := tmp_path.with_suffix(".other"))
    elsewhere.replace(tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match="not the model of this gallery"):
        rm.Gallery.open(tmp_path)


def test_a_gallery_in_memory_keeps_its_model_and_can_be_saved(tmp_path):
    model = rm.XQDA().fit(VECTORS, samples.LABELS)
    gallery = rm.Gallery(model)
    assert gallery.search(VECTORS).distances.shape == (12, 0)
    gallery.add(VECTORS, [*NAMES[1:], os.fsdecode(b"caf\xe9")])
    model.fit(-VECTORS[::-1], samples.LABELS)
    gallery.save(tmp_path)
    assert rm.Gallery.open(tmp_path).search(VECTORS[-1:], 1).names == [["caf\udce9"]]


def test_bad_additions_change_nothing():
    gallery = rm.Gallery(MODEL)
    rows = np.arange(2.0)[:, None] * np.ones(gallery.dimension)
    for vectors, names, cause in [
        (rows, "ab", "put it in a list"),
        (rows, ["a"], "1 names for 2"),
        (rows, ["a", "a"], "two different items"),
        (rows * np.nan, ["a", "b"], "NaN"),
        (rows * 1e150, ["a", "b"], "scale the features down"),
    ]:
        with pytest.raises(ValueError, match=cause):
            gallery.add_vectors(vectors, names, MODEL)
    assert len(gallery) == 0
    with pytest.raises(ValueError, match="SPDML does not give"):
        rm.Gallery(samples.fitted("spdml", INPUTS))


def test_other_files_are_never_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for place in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(ValueError, match="gallery"):
            rm.Gallery(MODEL, place)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_damaged_segment_is_named(tmp_path):
    rm.Gallery(MODEL, tmp_path).add(VECTORS, NAMES)
    (segment,) = tmp_path.glob("segment*")
    segment.write_bytes(segment.read_bytes()[:-9])
    with pytest.raises(ValueError, match=f"{segment.name}.*truncated"):
        rm.Gallery.open(tmp_path)


def test_a_full_disk_leaves_the_earlier_gallery(tmp_path):
    gallery = rm.Gallery(MODEL, tmp_path)
    gallery.add(VECTORS, NAMES)
    files, limits = set(tmp_path.iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            gallery.add(np.tile(VECTORS, (99, 1)), [*NAMES[::-1], *range(98 * 12)])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert gallery.names == rm.Gallery.open(tmp_path).names == NAMES
    assert set(tmp_path.iterdir()) == files


def write_triples(folder, writer, count):
    gallery = rm.Gallery(MODEL, folder)
    for step in range(count):
        gallery.add(VECTORS[:3], [f"{writer} {step} {i}" for i in range(3)])


def test_writers_share_a_gallery_and_one_may_be_killed(tmp_path):
    jobs = ("a", 40), ("b", 40), ("killed", 10**6)
    writers = [PROCESSES.Process(target=write_triples, args=(tmp_path, *job)) for job in jobs]
    rm.Gallery(MODEL, tmp_path)
    for writer in writers:
        writer.start()
    deadline = time.monotonic() + 60
    while "killed 9 0" not in (names := rm.Gallery.open(tmp_path).names):
        assert len(names) % 3 == 0
        assert time.monotonic() < deadline
        time.sleep(0.01)
    writers[2].kill()
    for writer in writers:
        writer.join()
    names = rm.Gallery.open(tmp_path).names
    assert len(names) == len(set(names))
    assert len(names) % 3 == 0
    assert sum(not name.startswith("killed") for name in names) == 240
