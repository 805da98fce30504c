"""Data sets as arrays, and arrays that hide missing values."""

import json
import struct

import h5py
import numpy as np
import pandas as pd
import pytest
import riemetric as rm
import scipy.io
from riemetric.datasets.dataset import objects

X = np.random.default_rng(0).random((6, 7, 4, 5))
Y = np.arange(6) % 3
LAST = X.transpose(2, 3, 1, 0)


def read(folder, variables, **options):
    scipy.io.savemat(folder / "d.mat", variables)
    return rm.read_dataset(folder / "d.mat", **options)


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({"X": X, "y": Y * 1.0}, {}),
        ({"X": LAST, "y": Y}, {}),
        ({"X": X, "labels": np.eye(3)[Y], "session": np.arange(6) // 2}, {}),
        ({"X": X, "labels": np.eye(3)[Y].T}, {}),
        ({"data": {"frames": X, "gnd": Y, "rate": 256}}, {}),
        (
            {"clips": np.array(list(zip(X, Y, strict=True)), [("f", "O"), ("label", "O")])},
            {"frame_axis": 0},
        ),
        ({"X": X.swapaxes(0, 1), "y": Y}, {"set_axis": 1, "frame_axis": 0}),
    ],
)
def test_every_form_gives_the_same_sets(tmp_path, variables, options):
    data = read(tmp_path, variables, **options)
    np.testing.assert_array_equal(list(data.items), X)
    assert data.labels.tolist() == list(map(str, Y))


def test_a_struct_of_matlab_73(tmp_path):
    with h5py.File(tmp_path / "d.mat", "w", userblock_size=512) as file:
        file.create_group("s").attrs["MATLAB_class"] = np.bytes_("struct")
        file["s/X"], file["s/y"] = LAST.T, [Y]
    np.testing.assert_array_equal(list(rm.read_dataset(tmp_path / "d.mat").items), X)


@pytest.mark.parametrize(
    "names",
    [
        "X_train y_train X_test y_test",
        "Xtr ytr Xte yte",
        "trainData trainLabels testData testLabels",
    ],
)
def test_training_and_test_variables(tmp_path, names):
    data = read(tmp_path, dict(zip(names.split(), (X[:3], Y[:3], X[3:], Y[3:][::-1]), strict=True)))
    assert data.roles.tolist() == ["train"] * 3 + ["test"] * 3
    assert data.labels.tolist() == [*"012210"]
    assert ", ".join(names.split()) in str(data)


@pytest.mark.parametrize(
    ("variables", "option"),
    [
        ({"X": np.ones((6, 7, 4, 6)), "y": Y}, "--set-axis"),
        ({"X": objects([np.ones((9, 5))] * 6), "y": Y}, "--frame-axis"),
        ({"X": np.ones((6, 8, 8, 5)), "y": Y}, "--frame-axis"),
        ({"X": X, "session": Y}, "--labels-variable"),
        ({"X": X, "labels": np.ones((6, 3)), "place": Y}, "--labels-variable"),
        ({"X": X, "Z": X, "y": Y}, "--sets-variable"),
        ({"X": X, "y": np.r_[Y[:5], np.nan]}, "label of set 5 is NaN"),
        ({"X": X * 1j, "y": Y}, "real arrays"),
    ],
)
def test_a_guess_is_refused(tmp_path, variables, option):
    with pytest.raises(ValueError, match=option):
        read(tmp_path, variables)


def test_doubles_that_matlab_packed_stay_doubles(tmp_path):
    scipy.io.savemat(path := tmp_path / "d.mat", {"X": (X * 200).astype(np.uint8), "y": Y})
    as_uint8, as_double = (struct.pack("<4I", 6, 8, kind, 0) for kind in (9, 6))
    assert rm.read_dataset(path).items[0].dtype == np.uint8
    path.write_bytes(path.read_bytes().replace(as_uint8, as_double))
    assert rm.read_dataset(path).items[0].dtype == np.float64


@pytest.mark.parametrize("frames", [6, 9])
def test_a_model_keeps_the_frame_axis(scratch, cli, rng, frames):
    def make(kind, count):
        wave = np.sin(1.3 * np.arange(6))
        return np.expand_dims(wave, (1 - kind, 2)) + 0.3 * rng.normal(size=(6, 6, count))

    training = objects([make(i % 2, 7 + i) for i in range(8)])
    scipy.io.savemat("train.mat", {"X": training, "y": np.arange(8) % 2})
    scipy.io.savemat("new.mat", {"X": objects([make(kind, frames) for kind in (1, 0, 1)])})
    cli("train", "train.mat", "-o", "model")
    found = json.loads(cli("classify", "model", "new.mat", "--json").out)
    assert [item["label"] for item in found] == ["1", "0", "1"]


def test_a_table_of_labels_follows_its_key(scratch):
    np.save("x.npy", X)
    rows = "\n".join(f"{i},{('cat', 'dog', 'Cat')[Y[i]]}" for i in np.argsort(Y))
    (scratch / "y.csv").write_text(f"index,label\n{rows}")
    assert rm.read_dataset("x.npy", labels="y.csv").labels.tolist() == ["cat", "dog", "cat"] * 2
    (scratch / "y.csv").write_text(f"number,label\n{rows}")
    with pytest.raises(ValueError, match="the column number could number the sets"):
        rm.read_dataset("x.npy", labels="y.csv")


def test_labels_as_bytes_are_text(tmp_path):
    np.savez(tmp_path / "d.npz", X=X, y=np.array([b"cat", b"dog"] * 3))
    assert rm.read_dataset(tmp_path / "d.npz").labels.tolist() == ["cat", "dog"] * 3


SPD = rm.Covariances().transform(X[:, 0])


def masked(array):
    return np.ma.masked_array(array, np.arange(array.size).reshape(array.shape) == 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: rm.Covariances().transform(masked(X[0])),
        lambda: rm.Covariances().transform([X[0, 0], masked(X[0, 1])]),
        lambda: rm.geometry.logm(masked(SPD)),
        lambda: rm.SetClassifier().fit(masked(X), Y),
        lambda: rm.RMML().fit(masked(SPD), Y),
        lambda: rm.XQDA().fit(masked(X[:, 0, 0]), Y),
        lambda: rm.MDM().fit(SPD, masked(Y)),
        lambda: rm.GOG().describe([masked(np.zeros((9, 9), np.uint8))]),
        lambda: rm.evaluate_ranking(masked(np.eye(6)), Y, Y),
        lambda: rm.evaluate_verification(masked(np.arange(6.0)), Y == 0),
        lambda: rm.evaluate_verification(np.arange(6.0), masked(Y == 0)),
    ],
)
def test_masked_values_are_refused(call):
    with pytest.raises(ValueError, match="masked values"):
        call()


@pytest.mark.parametrize(
    "labels",
    [
        [*"aabb", np.nan, "b"],
        [*"aabb", None, "b"],
        [0, 0, 1, 1, np.nan, 1],
        pd.Series([*"aabb", None, "b"], dtype="string"),
        pd.Series([0, 0, 1, 1, None, 1], dtype="Int64"),
    ],
)
@pytest.mark.parametrize("model", [rm.MDM(), rm.RMML(), rm.XQDA()], ids=repr)
def test_missing_labels_are_refused(model, labels):
    with pytest.raises(ValueError, match=r"y\[4\] is NaN"):
        model.fit(X[:, 0, 0] if isinstance(model, rm.XQDA) else SPD, labels)


@pytest.mark.parametrize(
    "call",
    [
        lambda: rm.MDM().fit(SPD, [1, 1, 2, "1", "2", "2"]),
        lambda: rm.MDM().fit(SPD, Y).score(SPD, Y.astype(str)),
        lambda: rm.RMML().fit(SPD, Y).partial_fit(SPD, Y.astype(str)),
        lambda: rm.evaluate_ranking(np.eye(6), Y, Y.astype(str)),
        lambda: rm.evaluate_ranking(np.eye(6), Y, Y, Y, Y.astype(str)),
    ],
)
def test_numbers_against_text_are_refused(call):
    with pytest.raises(ValueError, match="use one type"):
        call()


def test_large_integer_labels_stay_distinct():
    labels = pd.Series(2**60 + Y, dtype="Int64")
    assert rm.MDM().fit(SPD, labels).classes_.tolist() == [2**60, 2**60 + 1, 2**60 + 2]
