"""Files as people really save them."""

from collections import Counter

import numpy as np
import pytest
import riemetric as rm
from PIL import Image
from riemetric.datasets.folders import stream_images
from riemetric.datasets.splits import read_splits

CLEAN = "trial,item,role\n0,007,train\n0,NA,test\n0,a/b,test\n"
ITEMS = ["007", "NA", "a/b"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n").replace("/", "\\"),
        CLEAN.upper(),
        CLEAN.replace("\n", "\n\n,,\n"),
        "Splits, made in May\n\n" + CLEAN,
        CLEAN.replace("007", "7"),
    ],
)
def test_split_tables_read_alike(tmp_path, text):
    (tmp_path / "s.csv").write_bytes(text.encode())
    (split,) = read_splits(tmp_path / "s.csv", ITEMS)
    assert (split.train.tolist(), split.test.tolist()) == ([0], [1, 2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{CLEAN}0,007,test".encode(), "line 5: '007' is in both"),
        (f"{CLEAN}0,x,test".encode(), "line 5: the data has no item 'x'"),
        (f"{CLEAN}1,007,val".encode(), "line 5: the role must be"),
        (f"{CLEAN}1,007,train".encode(), "trial 1 needs both"),
        (f"{CLEAN}1,007".encode(), "line 5: the role is empty"),
        (b"0,007,train", "no header"),
        (f'{CLEAN}1,"007,train\n1,NA,test'.encode(), "line 5: a quote is not closed"),
    ],
)
def test_bad_split_tables_are_explained(tmp_path, content, message):
    (tmp_path / "s.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_splits(tmp_path / "s.csv", ITEMS)


def test_folders_skip_clutter_and_survive_link_loops(tmp_path):
    (tmp_path / "data/été 1").mkdir(parents=True)
    (tmp_path / "other").mkdir()
    names = ["2.jpg", "10.JPG", "Thumbs.db", ".DS_Store", "._2.jpg", "notes.txt", "run.log"]
    for name in names:
        (tmp_path / "data/été 1" / name).touch()
    (tmp_path / "other/5.png").touch()
    (tmp_path / "data/linked").symlink_to(tmp_path / "other")
    (tmp_path / "other/back").symlink_to(tmp_path / "data")
    (tmp_path / "data/up").symlink_to(tmp_path)
    (tmp_path / "data/été 1/@eaDir/2.jpg").mkdir(parents=True)
    (tmp_path / "data/été 1/@eaDir/2.jpg/SYNOFILE_THUMB_M.jpg").touch()
    found = stream_images([tmp_path / "data"], others := Counter())
    assert [path.name for path in found] == ["5.png", "2.jpg", "10.JPG"]
    assert others == {
        "hidden files and folders": 2,
        "links back to a folder above": 2,
        "folders of thumbnails or deleted files (@eaDir)": 1,
        **{f"other files (.{suffix})": 1 for suffix in ("db", "txt", "log")},
    }


def test_a_table_finds_files_in_another_case_and_encoding(tmp_path):
    (tmp_path / "Été").mkdir()
    for name in ("a.JPG", "b.jpg"):
        (tmp_path / "Été" / name).touch()
    rows = "Photos\r\nPATH;Label\r\ne\u0301te\u0301\\A.jpg;007\r\n;\r\nÉté/b.jpg;NA\r\n"
    (tmp_path / "t.csv").write_text(rows, "utf-8-sig")
    data = rm.read_dataset(tmp_path / "t.csv")
    assert data.images() == [tmp_path / "Été/a.JPG", tmp_path / "Été/b.jpg"]
    assert data.labels.tolist() == ["007", "NA"]


def test_splits_may_name_an_image_that_is_skipped(tmp_path, rng, cli):
    names = [f"{label}/{index}.png" for label in "ab" for index in range(4)]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(rng.integers(0, 255, (9, 9, 3), np.uint8)).save(tmp_path / name)
    (tmp_path / names[0]).write_text("corrupt")
    rows = [f"0,{name},{'train' if i % 4 < 3 else 'test'}" for i, name in enumerate(names)]
    (tmp_path / "s.csv").write_text("\n".join(["trial,item,role", *rows]))
    printed = cli("evaluate", tmp_path, "--splits", tmp_path / "s.csv", "--skip-unreadable")
    assert "Skipped 1 unreadable of 8" in printed.err
