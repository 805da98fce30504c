"""A gallery's items: any embedding, ids and labels, several handles, and files that change."""

import json
import os
import pickle
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import model_samples as samples
import numpy as np
import pytest
import riemetric as rm
from pictures import picture, pixels_of
from PIL import Image
from riemetric.retrieval import files
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

INPUTS = samples.make_inputs()
VECTORS, MODEL = INPUTS["vectors"], samples.fitted("xqda", INPUTS)
NAMES = [f"item {i}" for i in range(12)]


@pytest.mark.parametrize(
    ("model", "kind"),
    [
        (rm.LOMO(image_size=(16, 16)), "images"),
        (rm.GOG(**samples.SMALL), "images"),
        (rm.GaussianEmbedding(), "sets"),
        (make_pipeline(rm.Covariances(), rm.TangentSpace()), "signals"),
        (make_pipeline(FunctionTransformer(lambda X: X**3), PCA(3)), "vectors"),
    ],
    ids=["LOMO", "GOG", "Gaussians", "tangents", "own steps"],
)
def test_any_transformer_can_be_indexed(model, kind, tmp_path):
    rows = np.reshape(model.fit(INPUTS[kind]).transform(INPUTS[kind]), (12, -1))
    rm.Gallery(model, tmp_path).add(INPUTS[kind], NAMES)
    found = rm.Gallery(model, tmp_path).search(INPUTS[kind], 12)
    np.testing.assert_allclose(
        found.distances, np.sort(cdist(rows, rows) ** 2), rtol=1e-4, atol=1e-9
    )


def test_a_users_own_step_is_told_from_another(tmp_path):
    def scaled_by(factor):
        return FunctionTransformer(lambda X: factor * X).fit(VECTORS)

    rm.Gallery(scaled_by(2), tmp_path).add(VECTORS, NAMES)
    assert len(rm.Gallery(scaled_by(2), tmp_path)) == 12
    with pytest.raises(ValueError, match="another model"):
        rm.Gallery(scaled_by(3), tmp_path)
    assert rm.Gallery.open(tmp_path).search_vectors(2 * VECTORS[4:5], 1).names == [["item 4"]]
    with pytest.raises(ValueError, match=r"Gallery\(model, path\)"):
        rm.Gallery.open(tmp_path).search(VECTORS)


@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e-30), (0, 1e30), (-1e-20, 1e-29)])
@pytest.mark.parametrize("at_once", [1, 60])
@pytest.mark.parametrize("rerank", [False, True])
def test_neighbours_do_not_depend_on_offset_or_scale(rng, tmp_path, offset, scale, at_once, rerank):
    def neighbours(change, folder):
        gallery = rm.Gallery(FunctionTransformer(), folder)
        for first in range(0, 60, at_once):
            gallery.add(change(points[first : first + at_once]), range(first, first + at_once))
        gallery.remove([3])
        return gallery.search(change(points[60:]), 5, rerank).names

    points = rng.normal(size=(70, 4))
    assert neighbours(lambda x: offset + scale * x, tmp_path) == neighbours(lambda x: x, None)


def test_ids_and_labels_stay_with_their_items(tmp_path):
    gallery = rm.Gallery(MODEL, tmp_path)
    gallery.add(VECTORS[:4], ["a", "b", "c", "d"], ["ant", None, 7, "çat"])
    gallery.remove(["a", "d"])
    gallery.add(VECTORS[4:6], ["c", "e"])
    reopened = rm.Gallery.open(tmp_path)
    assert (reopened.names, reopened.ids.tolist()) == (["b", "c", "e"], [1, 2, 4])
    found = pickle.loads(pickle.dumps(reopened.search(VECTORS[4:5], 1)))
    assert (found.names, found.ids.tolist(), found.labels) == ([["c"]], [[2]], [["7"]])


def test_an_old_handle_neither_loses_nor_hides_a_change(tmp_path):
    old = rm.Gallery(MODEL, folder := tmp_path / "g")
    old.add(VECTORS[:2], NAMES[:2])
    rm.Gallery.open(folder).add(VECTORS[2:], NAMES[2:])
    rm.Gallery.open(folder).remove(NAMES[:1])
    assert old.search(VECTORS[5:6], 1).names == [["item 5"]]
    assert old.add(VECTORS[:1], NAMES[:1]) == 1
    old.save(folder)
    with pytest.raises(ValueError, match="overwrite=True"):
        rm.Gallery(MODEL).save(folder)
    assert len(old) == 12
    rm.Gallery(MODEL).save(folder, overwrite=True)
    assert len(old) == 0


def test_new_files_of_a_private_gallery_are_private(tmp_path):
    gallery = rm.Gallery(MODEL, tmp_path)
    gallery.add(VECTORS, NAMES)
    for file in tmp_path.iterdir():
        file.chmod(0o600)
    gallery.remove(NAMES[:1])
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {0o600}
    assert (tmp_path / ".lock").is_file()


@pytest.fixture
def photos(scratch, monkeypatch):
    # Times are trusted at once, as they are for files that are a few seconds old.
    monkeypatch.setattr(files, "_COARSEST_CLOCK", 0)
    rm.save(rm.LOMO(image_size=(16, 16)), "model")
    return [str(picture(f"photos/{who}.bmp", who)) for who in range(4)]


def test_a_file_is_read_again_exactly_when_its_content_changes(photos):
    for photo in photos:
        os.utime(photo, (1e9, 1e9))
    gallery = rm.Gallery(rm.load("model"))
    assert gallery.add(photos, labels=["w", "x", "y", "z"]) == 4
    Path(photos[2]).touch()
    Path(photos[1]).replace(photos[0])
    Image.fromarray(pixels_of(9)).save(photos[3])
    os.utime(photos[3], (1e9, 1e9))
    assert gallery.add([photos[0], *photos[2:]]) == 2
    found = gallery.search([pixels_of(9)], 1)
    assert (found.labels, found.ids.tolist(), found.distances[0, 0]) == ([["z"]], [[3]], 0)
    assert gallery.remove(photos) == 4


def test_files_that_move_or_go(photos, cli, scratch):
    cli("index", "model", "photos", "-o", "g")
    Path("photos").rename("moved")
    Path("moved/3.bmp").rename("3.bmp")
    printed = cli("index", "model", "moved", "-o", "g").err
    assert "Added 0 of 3 images to g, which holds 4. 3 had moved" in printed
    assert "1 file(s) have gone" in printed
    (result,) = json.loads(cli("search", "g", "3.bmp", "--json", "--report", "r.html").out)
    assert [match["missing"] for match in result["matches"]] == [True, False, False, False]
    assert "3.bmp (missing)" in cli("search", "g", "3.bmp", "--top", "9" * 20).out
    assert "file missing" in Path("r.html").read_text()
    assert str(scratch) not in Path("r.html").read_text()
    assert "Pruned 1" in cli("index", "model", "moved", "-o", "g", "--prune").err
    assert rm.Gallery.open("g").ids.tolist() == [0, 1, 2]


def test_remove_undoes_index(photos, cli, scratch):
    picture("elsewhere/5.png", 5), picture("photos/.private/6.png", 6), picture("photos2/7.png", 7)
    Path("photos/linked").symlink_to(scratch / "elsewhere")
    cli("index", "model", "photos/.private", "photos2", "-o", "g")
    before = rm.Gallery.open("g").names
    assert "Added 5" in cli("index", "model", "photos", "-o", "g").err
    cli("remove", "g", "photos")
    assert rm.Gallery.open("g").names == before


def test_a_gallery_of_version_1_takes_new_images_with_the_model_that_cpp_wrote(scratch, cli):
    shutil.copytree(samples.STORED.with_name("stored_by_cpp"), "old")
    assert (
        "Added 1"
        in cli("index", "old/model.safetensors", picture("new.png", 2, 7), "-o", "old/gallery").err
    )
    found = rm.Gallery.open("old/gallery").search([pixels_of(2, 8)], 2)
    assert sorted(found.ids[0]) == [2, 3]


def test_searching_does_not_wait_for_scikit_learn(scratch):
    shutil.copytree(samples.STORED.with_name("stored_by_cpp"), "old")
    command = ["-X", "importtime", "-m", "riemetric", "search", "old/gallery"]
    done = subprocess.run(
        [sys.executable, *command, picture("q.png", 0)], capture_output=True, check=True
    )
    assert b"sklearn" not in done.stderr
