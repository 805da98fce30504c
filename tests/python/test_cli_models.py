"""train, classify, index, search, remove, export and info."""

import json
import shutil
import subprocess
from pathlib import Path

import faiss
import numpy as np
import pytest
import riemetric as rm
from PIL import Image
from riemetric.cli.main import main
from riemetric.demo_data import write_camera_views, write_digit_sets
from riemetric.retrieval import gallery as galleries

EXAMPLE = Path(__file__).parents[2] / "build/examples/search_gallery"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    root = tmp_path_factory.mktemp("trained")
    write_camera_views(root / "views", identities=14)
    assert main(["train", f"{root}/views", "-o", f"{root}/model"]) == 0
    assert main(["index", f"{root}/model", f"{root}/views/cam_b", "-o", f"{root}/gallery"]) == 0
    return root


@pytest.fixture
def here(trained, tmp_path, monkeypatch):
    shutil.copytree(trained / "views/cam_b", tmp_path / "images")
    shutil.copy(trained / "model", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def views(root):
    return [sorted((root / "views" / camera).iterdir()) for camera in ("cam_a", "cam_b")]


def test_training_and_searching_equal_python(cli, trained):
    a, b = views(trained)
    expected = rm.Reidentifier().fit(a + b, [*range(14)] * 2, [0] * 14 + [1] * 14)
    distances = expected.pairwise_distance(a, b)
    loaded = rm.load(trained / "model")
    np.testing.assert_allclose(loaded.pairwise_distance(a, b), distances, atol=1e-4)
    results = json.loads(cli("search", trained / "gallery", *a[:2], "--top", 3, "--json").out)
    for result, query, row in zip(results, a, distances, strict=False):
        assert result["query"] == str(query)
        assert [m["path"] for m in result["matches"]] == [str(b[j]) for j in np.argsort(row)[:3]]
        assert [m["distance"] for m in result["matches"]] == pytest.approx(
            np.sort(row)[:3], abs=1e-4
        )
    assert str(b[0]) in cli("search", trained / "gallery", a[0], "--rerank", "--top", 1).out


@pytest.mark.skipif(not EXAMPLE.exists(), reason="scripts/test.sh builds the C++ examples")
def test_the_cpp_example_gives_the_same_ranking(cli, trained, tmp_path):
    Image.open(views(trained)[0][3]).save(query := tmp_path / "query.ppm")
    (result,) = json.loads(cli("search", trained / "gallery", query, "--json").out)
    printed = subprocess.check_output([EXAMPLE, trained / "gallery", query], text=True)
    distances, paths = zip(*(line.split("\t") for line in printed.splitlines()), strict=True)
    assert list(paths) == [match["path"] for match in result["matches"]]
    expected = [match["distance"] for match in result["matches"]]
    assert list(map(float, distances)) == pytest.approx(expected, abs=1e-4)


def test_only_new_and_changed_files_are_indexed(cli, here):
    assert "Added 14 of 14" in cli("index", "model", "images", "-o", "gallery").err
    assert (
        "Added 0 of 28"
        in cli("index", "model", here / "images", "images/../images", "-o", "gallery").err
    )
    shutil.copy("images/001.png", "images/000.png")
    assert "Added 1 of 14" in cli("index", "model", "images", "-o", "gallery").err
    assert "items: 14" in cli("info", "gallery").out
    assert "Removed 1; gallery holds 13" in cli("remove", "gallery", "images/001.png").err
    assert "not in the gallery" in cli("remove", "gallery", "imag", status=2).err
    assert "holds 0" in cli("remove", "gallery", "images").err
    assert "is empty" in cli("search", "gallery", "images", status=2).err


def test_an_interrupted_run_resumes(cli, here, monkeypatch):
    transform, calls = rm.Gallery.transform, []

    def interrupted(gallery, items):
        calls.append(len(items))
        if len(calls) == 3:
            raise KeyboardInterrupt
        return transform(gallery, items)

    monkeypatch.setattr(galleries, "FILES_PER_COMMIT", 4)
    monkeypatch.setattr(rm.Gallery, "transform", interrupted)
    cli("index", "model", "images", "-o", "gallery", status=130)
    assert "Added 6 of 14" in cli("index", "model", "images", "-o", "gallery").err
    assert calls == [4, 4, 4, 4, 2]


def test_a_corrupt_image_costs_no_other_work(cli, here):
    Path("images/005.png").write_bytes(b"no image")
    Path("images/gone.png").symlink_to("nowhere")
    printed = cli("index", "model", "images", "-o", "gallery", status=2).err
    assert "005.png" in printed
    assert "gone.png" in printed
    assert len(rm.Gallery.open("gallery")) == 13
    assert "Skipped 2" in cli("index", "model", "images", "-o", "gallery", "--skip-unreadable").err


def test_faiss_searches_exported_vectors(cli, trained, tmp_path):
    cli("export", trained / "gallery", "-o", tmp_path / "gallery.npy")
    cli("extract", trained / "views/cam_a", "--model", trained / "model", "-o", tmp_path / "q.npy")
    _, items = faiss.knn(np.load(tmp_path / "q.npy"), np.load(tmp_path / "gallery.npy"), 3)
    paths = np.array((tmp_path / "gallery.paths.txt").read_text().splitlines())
    found = rm.Gallery.open(trained / "gallery").search(views(trained)[0], 3)
    assert paths[items].tolist() == found.names


def test_the_wrong_kind_of_file_is_named(cli, here, trained):
    cli("train", trained / "views", "--descriptor", "lomo", "-o", "other")
    for command, cause in [
        (["index", "other", "images", "-o", trained / "gallery"], "another model"),
        (["index", "model", "images", "-o", "images"], "is not a gallery"),
        (["search", "model", "images"], "is not a gallery"),
        (["classify", "model", "images"], "does not classify"),
        (["info", "images/000.png"], "not a file that riemetric wrote"),
        (["info", "absent"], "No such file"),
        (["train", trained / "views", "-o", "absent/model"], "cannot be written"),
        (["train", trained / "views", "--method", "all", "-o", "m"], "takes one method"),
    ]:
        assert cause in cli(*command, status=2).err


@pytest.mark.parametrize("method", ["default", "rmml-gm", "chisd"])
def test_sets_in_arrays_are_classified(cli, tmp_path, method):
    write_digit_sets(data := tmp_path / "digits.npz")
    assert "is an input" in cli("train", data, "-o", data, status=2).err
    cli("train", data, "--method", method, "-o", tmp_path / "model")
    results = json.loads(cli("classify", tmp_path / "model", data, "--json").out)
    assert [result["label"] for result in results] == [str(i // 14) for i in range(140)]
    assert "classes: 10 (0, 1" in cli("info", tmp_path / "model").out


@pytest.mark.parametrize("depth", ["sets", "images"])
def test_folders_are_classified(cli, tmp_path, rng, depth):
    for label, level in (("dark", 60), ("light", 250)):
        for item in range(3):
            folder = tmp_path / "data" / label / (str(item) if depth == "sets" else "")
            folder.mkdir(parents=True, exist_ok=True)
            for frame in range(4 if depth == "sets" else 1):
                pixels = rng.integers(0, level, (24, 24, 3), np.uint8)
                Image.fromarray(pixels).save(folder / f"{item}-{frame}.png")
    cli("train", tmp_path / "data", "-o", tmp_path / "model")
    results = json.loads(cli("classify", tmp_path / "model", tmp_path / "data", "--json").out)
    assert [result["label"] for result in results] == ["dark"] * 3 + ["light"] * 3
    last = Path(results[-1]["input"])
    item = sorted(last.iterdir()) if depth == "sets" else last
    assert rm.load(tmp_path / "model").predict([item]).tolist() == ["light"]


def test_a_sample_that_fits_in_memory_nearly_gives_the_exact_model(rng):
    people = np.arange(600) % 60
    looks = rng.integers(0, 160, (60, 4, 4, 3)).repeat(4, 1).repeat(4, 2)[people]
    images = (looks + rng.integers(0, 96, looks.shape)).astype(np.uint8)
    gog = rm.GOG(normalization="l2", image_size=(16, 16), strips=1, color_spaces="nrng")
    exact, sampled = (
        rm.Reidentifier(gog, max_gigabytes=size).fit(images, people).pairwise_distance(images[:90])
        for size in (1, 4e-9 * gog.n_features * 400)
    )
    assert 0.98 < np.corrcoef(sampled.ravel(), exact.ravel())[0, 1] < 1 - 1e-6
