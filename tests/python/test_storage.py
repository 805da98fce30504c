import contextlib
import json
import resource
import struct
from datetime import date
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import model_samples as samples
import numpy as np
import pytest
import riemetric as rm
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from riemetric._native import core
from riemetric.storage.models import model_tree
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

NAMES = list(samples.unfitted())
INPUTS = samples.make_inputs()
VERSIONS = sorted(samples.STORED.iterdir())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "modèle.safetensors"


def saved(name, path):
    rm.save(samples.fitted(name, INPUTS), path)
    return path.read_bytes()


def test_the_samples_cover_every_estimator():
    classes = {n for n in rm.__all__ if isinstance(getattr(rm, n), type)}
    estimators = {n for n in classes if issubclass(getattr(rm, n), BaseEstimator)}
    text = repr([model_tree(model) for _, model in samples.unfitted().values()])
    assert {name for name in estimators if f"'{name}'" not in text} == {
        "CNNFeatures",
        "DefaultDescriptor",
    }
    assert VERSIONS[-1].name == f"v{core.format_version}"


@pytest.mark.parametrize("name", NAMES)
def test_a_loaded_model_gives_the_same_results_and_the_same_file(name, path):
    model = samples.fitted(name, INPUTS)
    rm.save(model, path)
    loaded, content = rm.load(path), path.read_bytes()
    assert repr(loaded) == repr(model)
    found, expected = (samples.outputs(name, each, INPUTS) for each in (loaded, model))
    # scikit-learn's products round by the layout of its arrays in memory, which a file lacks.
    for key in list(expected) if name in samples.SINCE_V2 else ():
        if np.asarray(expected[key]).dtype.kind == "f":
            np.testing.assert_allclose(found.pop(key), expected.pop(key), rtol=0, atol=1e-12)
    np.testing.assert_equal(found, expected)
    rm.save(loaded, str(path))
    assert path.read_bytes() == content
    assert safetensors.numpy.load_file(path)


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        (f, name)
        for f in VERSIONS
        for name in NAMES
        if f.name != "v1" or name not in samples.SINCE_V2
    ],
    ids=lambda value: getattr(value, "name", value),
)
@pytest.mark.parametrize("is_saved_again", [False, True])
def test_released_files_open_whole(folder, name, is_saved_again, path):
    inputs, expected = (np.load(folder / f"{file}.npz") for file in ("inputs", "outputs"))
    with inputs, expected:
        model = rm.load(folder / f"{name}.safetensors")
        if is_saved_again:
            rm.save(model, path)
            assert core.read_file(path)[1] == core.read_file(folder / f"{name}.safetensors")[1]
            model = rm.load(path)
        for key, found in samples.outputs(name, model, inputs).items():
            wanted = expected[f"{name}/{key}"]
            if key == "predict":
                np.testing.assert_array_equal(found, wanted)
            else:
                np.testing.assert_allclose(found, wanted, atol=1e-4 * np.abs(wanted).max())


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_a_released_network_descriptor_opens_without_its_network(folder):
    cnn = rm.load(folder / "network.safetensors")
    assert (cnn.model, cnn.layer, len(cnn.weights_hash)) == ("timm/resnet18.a1_in1k", 0, 64)
    assert cnn.model_.blocks[0].mean.shape == (64,)


def test_the_safetensors_package_reads_the_same_numbers(path):
    model = rm.XQDA().fit(INPUTS["vectors"], samples.LABELS)
    rm.save(model, path)
    with safetensors.safe_open(path, "np") as file:
        assert (file.metadata()["format"], file.metadata()["version"]) == ("riemetric", "2")
        np.testing.assert_array_equal(file.get_tensor("state.model.basis"), model.components_)


@pytest.mark.parametrize(
    "labels",
    [
        [False, True],
        np.array([3, 2**63 + 1], np.uint64),
        np.array([1, 2], np.int8),
        np.array(["007", "NA"], object),
        [b"a", b"\xff"],
        np.array(["2020-01-01", "2021-01-01"], "datetime64[D]"),
        np.array([1, 2**70], object),
        np.array([b"a", b"\xff"], object),
        ["caf\udce9", "tea"],
        [date(2020, 1, 1), date(2021, 1, 1)],
        [Decimal("1.10"), Decimal(2)],
        [UUID(int=1), UUID(int=2)],
        [Path("a"), Path("b/c")],
    ],
)
def test_labels_keep_their_type(labels, path):
    model = rm.GMML().fit(INPUTS["vectors"], np.tile(labels, 6))
    rm.save(model, path)
    np.testing.assert_array_equal(rm.load(path).classes_, model.classes_, strict=True)


def test_a_file_holds_no_more_than_it_needs(rng, path):
    model = rm.XQDA().fit(rng.normal(size=(12, 3000)).astype(np.float32), samples.LABELS)
    rm.save(model, path)
    assert path.stat().st_size < 3000 * (8 + 4 * model.n_components_) + 3000
    assert b"statistics" not in saved("rmml", path)
    assert b"statistics" in saved("rmml-online", path)


def test_an_online_fit_goes_on_after_loading(path):
    points = rm.Subspaces(2).transform(INPUTS["sets"])
    rm.save(rm.RMML().partial_fit(points[:2], samples.LABELS[:2]), path)
    resumed = rm.load(path).partial_fit(points[2:], samples.LABELS[2:])
    np.testing.assert_allclose(resumed.metric_, rm.RMML().fit(points, samples.LABELS).metric_)


def test_foreign_steps_and_subclasses_are_refused_by_name(path):
    class RMML(rm.RMML):
        pass

    with pytest.raises(ValueError, match="step 'svc' is a SVC"):
        rm.save(make_pipeline(rm.TangentSpace(), SVC()), path)
    with pytest.raises(ValueError, match="RMML from test_storage"):
        rm.save(RMML(), path)
    assert not list(path.parent.iterdir())


def two_signs_flipped(content):
    """A change that the checksum of version 1 missed: a sign, and the bit that it is rotated to."""
    words = np.frombuffer(content, np.uint64).copy()
    words[-2:] ^= np.array([2**63, 2**28], np.uint64)
    return words.tobytes()


def with_header(content, change):
    length = struct.unpack("<Q", content[:8])[0]
    header = json.loads(content[8 : 8 + length])
    change(header)
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text + content[8 + length :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda c: b"", "empty or truncated"),
        (lambda c: c[:40], "truncated, within its header"),
        (lambda c: c[:-1], "truncated"),
        (lambda c: c + b"\0", "damaged"),
        (lambda c: c[:-3] + bytes([c[-3] ^ 1]) + c[-2:], "checksum"),
        (two_signs_flipped, "checksum"),
        (lambda c: c.replace(b"0.001", b"0.002"), "checksum"),
        (lambda c: b"\x80\x04 a pickle, say", "not a file that riemetric wrote"),
        (lambda c: safetensors.numpy.save({"w": np.ones(3)}), "not a file that riemetric wrote"),
        (lambda c: with_header(c, lambda h: h["__metadata__"].update(version="3")), "upgrade"),
        (
            lambda c: with_header(c, lambda h: h["state.model.mean"].update(shape=[2**62, 4])),
            "shape",
        ),
        (
            lambda c: with_header(c, lambda h: h["state.model.mean"].update(shape=[2**40] * 2)),
            "shape",
        ),
        # The fuzzer found that this was converted to an integer.
        (
            lambda c: with_header(
                c, lambda h: h["state.model.mean"].update(data_offsets=[0, 2e41])
            ),
            "size",
        ),
        (lambda c: with_header(c, lambda h: h["state.model.mean"].update(dtype="F16")), "type"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(damage, cause, path):
    path.write_bytes(damage(saved("xqda", path)))
    with pytest.raises(ValueError, match=f"modèle.*{cause}"):
        rm.load(path)


@pytest.mark.parametrize("kind", ["save", "Gallery", "os.system", "__class__"])
def test_a_file_can_name_only_estimators(kind, path):
    core.write_file(path, (kind, {"model": None}))
    with pytest.raises(ValueError, match="not an estimator"):
        rm.load(path)


def test_a_failed_write_keeps_the_earlier_file(path):
    before, larger = saved("xqda", path), samples.fitted("reidentifier", INPUTS)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))
    try:
        with pytest.raises(OSError, match="modèle"):
            rm.save(larger, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def plain(tree):
    """A tree with its records opened, so that any field can be changed."""
    if type(tree).__module__.endswith("_riemetric"):
        tree = type(tree).__name__, tree.__getstate__()
    if isinstance(tree, tuple):
        return tree[0], {name: plain(value) for name, value in tree[1].items()}
    return [plain(item) for item in tree] if isinstance(tree, list) else tree


def mutations(tree):
    """Each tree that differs in one place."""
    if isinstance(tree, tuple):
        for name, value in tree[1].items():
            yield from ((tree[0], tree[1] | {name: other}) for other in mutations(value))
    elif isinstance(tree, list):
        yield from (tree[1:], tree * 2)
        for i, item in enumerate(tree[:2]):
            yield from ([*tree[:i], other, *tree[i + 1 :]] for other in mutations(item))
    elif isinstance(tree, np.ndarray):
        others = tree[1:], tree[..., 1:], tree[:0], np.concatenate([tree, tree]), tree * 100 - 7
        yield from (np.ascontiguousarray(other) for other in others)
    elif type(tree) is int:
        yield from (-1, 0, tree + 1, 2**31 - 1, 2**62)
    elif type(tree) is str:
        yield from ("none", "grassmann", "intrinsic", "external")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name in NAMES if name not in samples.SINCE_V2])
def test_no_field_of_a_well_formed_file_crashes_the_library(name, tmp_path):
    path, refused = tmp_path / "model", 0
    original = plain(model_tree(samples.fitted(name, INPUTS)))
    inputs = {kind: values[:2] for kind, values in INPUTS.items()}
    for tree in mutations(original):
        core.write_file(path, tree)
        try:
            samples.outputs(name, rm.load(path), inputs)
        except (ValueError, TypeError, IndexError, AttributeError, MemoryError):
            refused += 1
    assert refused > 0


@given(st.data())
def test_changed_bytes_are_refused_or_change_nothing(tmp_path_factory, data):
    original = data.draw(st.sampled_from(VERSIONS)) / "gmml.safetensors"
    content = bytearray(original.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    path = tmp_path_factory.mktemp("bytes") / "model"
    path.write_bytes(content)
    with contextlib.suppress(ValueError):
        assert core.checksum(model_tree(rm.load(path))) == core.checksum(
            model_tree(rm.load(original))
        )
