"""What `evaluate` trains on, asks for and leaves out."""

import json
import shutil

import numpy as np
import pytest
import riemetric as rm
from pictures import picture, pixels_of
from riemetric.protocols.splitting import SplitOptions, make_trials

LOMO = "--descriptor", "lomo"


@pytest.fixture
def evaluate(cli, scratch):
    return lambda *arguments: json.loads(cli("evaluate", "data", *arguments, "--json").out)


def write_parts(parts, shots=2):
    for number, (part, people) in enumerate(parts.items()):
        for who in people:
            for shot in range(shots):
                picture(f"data/{part}/{who}/{shot}.png", who, 10 * number + shot)


def test_only_the_training_folder_is_trained_on(cli, evaluate):
    write_parts({"train": range(3), "val": range(3), "test": range(3)})
    printed = evaluate()
    assert (printed["task"], printed["data"]["labels"]) == ("image classification", 3)
    assert printed["data"]["left_out"] == {"validation items, since there are test items": 6}
    assert (printed["results"][0]["trials"], printed["results"][0]["left_out"]) == (1, 6)
    assert "12 items whose role is not train" in cli("train", "data", "-o", "model").err
    shutil.rmtree("data/test")
    assert evaluate()["results"][0]["left_out"] == 0


def test_with_queries_alone_the_training_items_are_the_gallery(cli, evaluate, scratch):
    write_parts({"train": range(4), "query": range(3)})
    (result,) = evaluate(*LOMO, "--table", "s.md", "--report", "r.html")["results"]
    assert (result["queries"], result["closed_set"], result["shared_identities"]) == (6, True, 3)
    assert all("closed-set" in (scratch / name).read_text() for name in ("s.md", "r.html"))


def test_queries_and_a_gallery_without_training_are_halved(evaluate):
    write_parts({"probe": range(6), "gallery": range(6)})
    (result,) = evaluate(*LOMO, "--trials", 2)["results"]
    assert (result["queries"], result["closed_set"]) == (12, False)


@pytest.mark.parametrize("copy", [shutil.copy, lambda a, b: b.symlink_to(a)])
def test_a_training_file_is_never_tested(cli, evaluate, scratch, copy):
    write_parts({"train": range(3), "test": range(3)})
    copy(scratch / "data/train/1/0.png", scratch / "data/test/1/7.png")
    assert "test/1/7.png is tested, but it is a copy of train/1/0.png" in (
        cli("evaluate", "data", status=2).err
    )
    assert evaluate("--skip-copies")["data"]["left_out"] == {"copies of training items": 1}


def test_random_splits_drop_copies_and_keep_tracks_whole(scratch):
    rows = [f"{picture(f'{i}.png', i % 2, i)},{i % 2},{i // 6}" for i in range(24)]
    shutil.copy("0.png", "22.png")
    (scratch / "t.csv").write_text("\n".join(["path,label,track", *rows]))
    data, trials = make_trials(rm.read_dataset("t.csv"), SplitOptions())
    assert data.summary()["left_out"] == {"copies of other items": 1}
    for trial in trials:
        assert len(set(data.tracks[trial.train]) - set(data.tracks[trial.queries])) == 4


def test_every_identity_with_a_match_is_queried(evaluate):
    for who in range(12):
        for camera in (1, 2) if who < 4 else (2, 3):
            picture(f"data/cam{camera}/{who}_0.png", who, camera)
    (result,) = evaluate(*LOMO, "--trials", 3)["results"]
    assert (result["queries"], result["unmatched_queries"]) == (18, 0)


def test_one_camera_trains_and_ranks(cli, evaluate):
    for who in range(8):
        for shot in range(2):
            role = "bounding_box_train" if who < 4 else ("query", "bounding_box_test")[shot]
            picture(f"data/{role}/{who + 1:04}_c1s1_{shot}.png", who, shot)
    assert evaluate(*LOMO)["results"][0]["rank1"] == 100
    cli("train", "data", *LOMO, "-o", "model")
    images, people = [pixels_of(i // 2, i) for i in range(8)], np.arange(8) // 2
    with_one, without = (rm.Reidentifier(rm.LOMO()).fit(images, people, c) for c in ([3] * 8, None))
    np.testing.assert_array_equal(with_one.transform(images), without.transform(images))


def test_what_is_left_out_travels_with_the_score(evaluate, scratch):
    for who in range(12):
        for camera in "ab":
            picture(f"data/cam_{camera}/{who}_0.png", who, ord(camera))
    for who in range(3):
        (scratch / f"data/cam_b/{who}_0.png").write_bytes(b"cut short")
    printed = evaluate(*LOMO, "--skip-unreadable", "--table", "s.csv", "--report", "r.html")
    assert printed["data"]["left_out"] == {"unreadable images, skipped": 3}
    (result,) = printed["results"]
    header, row = (scratch / "s.csv").read_text().splitlines()
    assert header.endswith("left out,unmatched,data")
    assert f",3,{result['unmatched_queries']}," in row
    assert "3 unreadable images" in row
    assert "3 unreadable images" in (scratch / "r.html").read_text()


def test_pairs_of_a_skipped_image_are_counted(evaluate, scratch):
    names = [str(picture(f"data/{i % 3}/{i}.png", i % 3, i))[5:] for i in range(9)]
    rows = [f"{names[i]},{names[j]},{float(i % 3 == j % 3)}" for i in range(9) for j in range(i)]
    (scratch / "p.csv").write_text("\n".join(["first,second,same", *rows]))
    (scratch / "data" / names[0]).write_text("cut short")
    left_out = evaluate("--pairs", "p.csv", "--skip-unreadable")["data"]["left_out"]
    assert left_out["pairs with an item that is left out"] == 8
