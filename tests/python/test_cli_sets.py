import csv
import json

import h5py
import numpy as np
import pytest
import reference_sets as reference
import scipy.io
from PIL import Image
from riemetric.datasets.dataset import objects

METHODS = "--method", "rmml-spd,cdl", "--trials", 3


@pytest.fixture
def data(rng):
    sets, labels = reference.make_sets(rng, frames=11, spread=2.5)
    return [(255 * frames.clip(0, 1)).astype(np.uint8) for frames in sets], labels


@pytest.fixture
def scores(cli):
    def run(*arguments):
        results = json.loads(cli("evaluate", *arguments, "--json").out)["results"]
        return [(result["accuracy"], result.get("accuracy_std")) for result in results]

    return run


def write_matlab_73(path, sets, labels):
    with h5py.File(path, "w", userblock_size=512) as file:

        def cells(name, arrays, kind):
            stored = [
                file.create_dataset(f"#refs#/{name}{i}", data=a.T) for i, a in enumerate(arrays)
            ]
            for dataset in stored:
                dataset.attrs["MATLAB_class"] = np.bytes_(kind)
            file.create_dataset(name, data=[[d.ref for d in stored]], dtype=h5py.ref_dtype)

        cells("sets", sets, "uint8")
        cells("names", [np.array([[ord("k"), 48 + label]], np.uint16) for label in labels], "char")


def write_folders(root, sets, labels):
    for index, (frames, label) in enumerate(zip(sets, labels, strict=True)):
        folder = root / f"k{label}" / str(index)
        folder.mkdir(parents=True)
        for number, frame in enumerate(frames):
            Image.fromarray(frame.reshape(4, 5)).save(folder / f"{number}.png")
    return root


def test_every_container_gives_the_same_result(data, scores, tmp_path):
    sets, labels = data
    scipy.io.savemat(tmp_path / "rows.mat", {"X": objects(sets), "y": labels * 1.0})
    scipy.io.savemat(tmp_path / "columns.mat", {"X": objects([s.T for s in sets]), "y": labels})
    write_matlab_73(tmp_path / "new.mat", sets, labels)
    root = write_folders(tmp_path / "folders", sets, labels)
    rows = [f"{p.relative_to(tmp_path)},{p.parts[-3]},{p.parts[-2]}" for p in root.glob("*/*/*")]
    rows.sort(key=lambda row: int(row.split(",")[2]))
    (tmp_path / "list.csv").write_text("\n".join(["path,label,set", *rows]))
    expected = scores(tmp_path / "rows.mat", *METHODS)
    assert expected[0][0] < 100
    for name in ("columns.mat", "new.mat", "folders", "list.csv"):
        size = () if name.endswith(".mat") else ("--frame-size", "4x5")
        assert scores(tmp_path / name, *METHODS, *size) == expected, name


def test_stacked_arrays_and_their_options(data, scores, cli, tmp_path):
    stacked, labels = np.array([frames[:11] for frames in data[0]]), data[1]
    np.savez(tmp_path / "a.npz", X=stacked, kind=labels, place=np.arange(12))
    np.save(tmp_path / "b.npy", stacked.mT)
    (tmp_path / "b.csv").write_text("\n".join(["Label", *map(str, labels)]))
    assert "--labels-variable" in cli("evaluate", tmp_path / "a.npz", status=2).err
    assert scores(tmp_path / "a.npz", "--labels-variable", "kind", *METHODS) == scores(
        tmp_path / "b.npy", "--labels", tmp_path / "b.csv", "--frame-axis", 1, *METHODS
    )


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.mat"])
def test_a_broken_array_file_is_named(cli, tmp_path, name):
    (tmp_path / name).write_bytes(b"PK\x03\x04 and no more")
    assert f"{name}: cannot be read" in cli("evaluate", tmp_path / name, status=2).err


def test_a_method_that_cannot_run_says_why_in_every_format(data, cli, tmp_path):
    sets, labels = data
    root = write_folders(tmp_path / "data", [sets[0][:3], *sets[1:]], labels)
    (root / "k0/0").rename(root / "k0/a_b|<i>")
    for suffix in ("csv", "md", "tex"):
        options = "--method", "gda,cdl", "--trials", 2, "--table", tmp_path / f"t.{suffix}"
        gda, cdl = json.loads(cli("evaluate", root, *options, "--json").out)["results"]
    assert gda["accuracy"] is None
    assert "set k0/a_b|<i> has 3 frames" in gda["error"]
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert (rows[0]["could not run"], rows[1]["accuracy"]) == (
        gda["error"],
        f"{cdl['accuracy']:.2f}",
    )
    assert r"a\_b\|\<i\>" in (tmp_path / "t.md").read_text()
    assert r"a\_b\textbar{}\textless{}i" in (tmp_path / "t.tex").read_text()


def test_verification_from_a_table_of_pairs(rng, cli, tmp_path):
    sets, labels = reference.make_sets(rng, frames=11)
    scipy.io.savemat(tmp_path / "sets.mat", {"X": objects(sets)})
    rows = [f"{i},{j},{same}" for (i, j), same in zip(*reference.all_pairs(labels), strict=True)]
    (tmp_path / "pairs.csv").write_text("\n".join(["first,second,same", *rows]))
    options = "--pairs", tmp_path / "pairs.csv", "--method", "rmml-spd,cdl", "--json"
    rmml, cdl = json.loads(cli("evaluate", tmp_path / "sets.mat", *options).out)["results"]
    assert rmml["folds"] == 10
    assert rmml["auc"] > 95
    assert "class labels" in cdl["error"]


def test_unreadable_images_can_be_skipped(data, scores, cli, tmp_path):
    root = write_folders(tmp_path, *data)
    expected = scores(root, *METHODS)
    (root / "k1/5/broken.png").write_bytes((root / "k1/5/0.png").read_bytes()[:50])
    assert "broken.png" in cli("evaluate", root, *METHODS, status=2).err
    assert "Skipped 1 unreadable" in cli("evaluate", root, *METHODS, "--skip-unreadable").err
    assert scores(root, *METHODS, "--skip-unreadable") == expected
