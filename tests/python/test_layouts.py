"""Data sets as trees of folders."""

import os

import pytest
import riemetric as rm
from pictures import touch


def grid(template, **values):
    """The template with every combination of the values."""
    names = [template]
    for key, options in values.items():
        names = [name.replace(f"<{key}>", str(option)) for name in names for option in options]
    return names


def by_name(data, column="labels"):
    return dict(zip(data.names, getattr(data, column).tolist(), strict=True))


@pytest.mark.parametrize(
    ("train", "held_out", "role"),
    [
        ("train", "test", "test"),
        ("Training", "Testing", "test"),
        ("train", "val", "validation"),
        ("train2017", "val2017", "validation"),
        ("training_set", "test_set", "test"),
        ("seg_train/seg_train", "seg_test/seg_test", "test"),
        ("archive/data/train/images", "archive/data/valid/images", "validation"),
    ],
)
def test_role_folders_give_the_split(tmp_path, train, held_out, role):
    touch(tmp_path, grid("<r>/<c>/1.jpg", r=(train, held_out), c=("cat", "train")))
    data = rm.read_dataset(tmp_path)
    assert (data.kind, data.job) == ("image", "classification")
    assert sorted(zip(data.roles, data.labels, strict=True)) == sorted(
        (part, label) for part in ("train", role) for label in ("cat", "train")
    )


def test_roles_may_lie_within_classes(tmp_path):
    data = rm.read_dataset(touch(tmp_path, grid("<c>/<r>/1.jpg", c="ab", r=("test", "train"))))
    assert (data.labels.tolist(), data.roles.tolist()) == ([*"aabb"], ["test", "train"] * 2)


def test_what_is_not_used_is_counted(tmp_path):
    names = "logo.png extra/a/1.jpg test/9.jpg test/8.jpg train/a/notes.txt train/c/.keep"
    data = rm.read_dataset(touch(touch(tmp_path, names), grid("train/<c>/<i>.jpg", c="ab", i="12")))
    assert data.summary()["left_out"] == {
        "images in no folder (the top folder)": 1,
        "images outside the role folders (extra)": 1,
        "images in no class folder (test)": 2,
        "other files (.txt)": 1,
        "hidden files and folders": 1,
        "folders without images": 1,
    }
    assert "train/b/1.jpg has the label b, role train" in str(data)


@pytest.mark.parametrize(
    "cameras",
    ["c1 c2", "view1 view2", "cam1 cam2 cam3_night", "cam_left cam_right", "CamA CamB", "cam1"],
)
@pytest.mark.parametrize("template", ["<c>/<p>_<i>.png", "<c>/<p>/<i>.png", "<p>/<c>/<i>.png"])
def test_cameras_under_any_name(tmp_path, cameras, template):
    names = grid(f"zip/{template}", c=cameras.split(), p=("001", "002", "003"), i="01")
    data = rm.read_dataset(touch(tmp_path, names))
    assert (data.job, len(data)) == ("ranking", len(names))
    assert set(zip(data.labels, data.cameras, strict=True)) == {
        (person, camera)
        for person in ("001", "002", "003")
        for camera in range(len(cameras.split()))
    }


@pytest.mark.parametrize(
    ("stems", "expected"),
    [
        ("john_smith_0 john_smith_1 john_doe_0 ann_lee_0", "john_smith john_doe ann_lee"),
        ("person_0001 person_0002", "person_0001 person_0002"),
        ("zebra_001 zebra_002", "zebra_001 zebra_002"),
        ("zebra_001_0 zebra_001_1 zebra_002_0 lion_001_0", "zebra_001 zebra_002 lion_001"),
        ("007-a 007-b 008-a", "007 008"),
        ("ann bob", "ann bob"),
        ("zebra_001 zebra_002 lion_001 lion_002", None),
        ("ann_front ann_back bob_front bob_back", None),
        ("IMG_0001 IMG_0002", None),
        ("20240101_1 20240101_2 20240102_1", None),
    ],
)
def test_an_identity_from_a_name_is_right_or_refused(tmp_path, stems, expected):
    touch(tmp_path, grid("cam<c>/<s>.jpg", c="12", s=stems.split()))
    if expected:
        assert set(rm.read_dataset(tmp_path).labels) == set(expected.split())
        return
    with pytest.raises(ValueError, match="--pattern"):
        rm.read_dataset(tmp_path)
    assert set(rm.read_dataset(tmp_path, pattern="(.+)").labels) == set(stems.split())


def test_a_flat_folder_takes_labels_from_names(tmp_path):
    data = rm.read_dataset(touch(tmp_path, "cat.0.jpg cat.1.jpg dog.0.jpg dog.1.jpg"))
    assert (data.job, data.labels.tolist()) == ("classification", ["cat", "cat", "dog", "dog"])
    data = rm.read_dataset(tmp_path, pattern=r"(?P<label>\w+)\.(?P<camera>\d)")
    assert (data.job, data.cameras.tolist()) == ("ranking", [0, 1, 0, 1])


@pytest.mark.parametrize(
    "folders",
    [
        "bounding_box_train query bounding_box_test",
        "image_train image_query image_test",
        "train probe gallery",
    ],
)
def test_market_and_veri(tmp_path, folders):
    train, query, gallery = folders.split()
    names = f"{train}/0001_c001_1.jpg {train}/0001_c002_1.jpg {query}/0002_c1s1_1.jpg"
    data = rm.read_dataset(
        touch(tmp_path, f"{names} {gallery}/0002_c2s1_1.jpg {gallery}/-1_c1.jpg")
    )
    assert sorted(zip(data.labels, data.cameras, data.roles, strict=True)) == [
        ("0001", 0, "train"),
        ("0001", 1, "train"),
        ("0002", 0, "query"),
        ("0002", 1, "gallery"),
    ]
    assert data.summary()["left_out"] == {"junk images (identity -1)": 1}


def test_msmt17_numbers_each_part_afresh(tmp_path):
    names = grid("0000/0000_00<c>_0<c>_0303morning_0015_0.jpg", c="12")
    touch(tmp_path, grid("<r>/<n>", r=("train", "test"), n=names))
    for part, name in zip(("query", "gallery"), names, strict=True):
        (tmp_path / f"list_{part}.txt").write_text(f"{name} 0\n")
    data = rm.read_dataset(tmp_path)
    assert data.labels.tolist() == ["test/0000"] * 2 + ["train/0000"] * 2
    assert data.roles.tolist() == ["query", "gallery", "train", "train"]
    assert data.cameras.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("names", "identities", "cameras"),
    [
        (grid("campus/000<p>00<i>.png", p="123", i="1234"), 3, 2),
        (grid("Dataset/P<g>/cam<c>/00<p>_0000<c>.png", g="12", c="12", p="123"), 6, 4),
        (grid("<g>_00<p>_<c>_0<c>.png", g="12", c="12", p="123"), 6, 4),
        (grid("single_shot/cam_<c>/person_<p>.png", c="ab", p=("0001", "0200", "0201")), 4, 2),
        (grid("multi_shot/cam_<c>/person_<p>/0001.png", c="ab", p=("0001", "0201")), 3, 2),
    ],
    ids=["CUHK01", "CUHK02", "CUHK03", "PRID", "PRID-multi"],
)
def test_cuhk_and_prid(tmp_path, names, identities, cameras):
    summary = rm.read_dataset(touch(tmp_path, names)).summary()
    assert (summary["job"], summary["labels"], summary["cameras"]) == (
        "ranking",
        identities,
        cameras,
    )


@pytest.mark.parametrize(
    ("names", "layout", "labels"),
    [
        ("bus/1.jpg car/1.jpg train/1.jpg", "class/image", "bus car train"),
        ("c0/img_1.jpg c0/img_2.jpg c1/img_3.jpg", "class/image", "c0 c1"),
        ("c0/a/1.jpg c1/b/1.jpg", "class/set/image", "c0 c1"),
        ("cam1/7_0.jpg cam2/7_0.jpg cam2/8_0.jpg door/8_0.jpg", "camera/image", "7 8"),
        (
            "Fruit/Kiwi/1.jpg Fruit/Apple/Gala/1.jpg Veg/Leek/1.jpg",
            "**/class/image",
            "Kiwi Gala Leek",
        ),
        (
            " ".join(grid("<r>/<c>/1.jpg", r=("train", "test"), c=("Fruit/Kiwi", "Veg/Leek"))),
            "role/*/class/image",
            "Kiwi Leek",
        ),
        (" ".join(grid("<s>/cam<c>/<p>_0.jpg", s="AB", c="12", p="78")), "*/camera/image", "7 8"),
        (" ".join(grid("<s>/<p>_c<c>.jpg", s="AB", c="12", p="78")), "**/image", "7 8"),
    ],
)
def test_two_readings_are_refused_until_the_layout_decides(tmp_path, names, layout, labels):
    with pytest.raises(ValueError, match="--layout"):
        rm.read_dataset(touch(tmp_path, names))
    assert set(rm.read_dataset(tmp_path, layout=layout).labels) == set(labels.split())


@pytest.mark.parametrize(
    ("tested", "job"), [("abc", "classification"), ("abx", "classification"), ("xy", "ranking")]
)
def test_the_job_follows_from_the_test_labels(tmp_path, tested, job):
    touch(tmp_path, grid("train/<c>/1.jpg", c="abc") + grid("test/<c>/1.jpg", c=tested))
    assert rm.read_dataset(tmp_path).job == job


def test_half_known_test_labels_need_the_task(tmp_path):
    touch(tmp_path, "train/a/1.jpg train/b/1.jpg test/a/1.jpg test/x/1.jpg")
    with pytest.raises(ValueError, match="--task"):
        rm.read_dataset(tmp_path)
    assert rm.read_dataset(tmp_path, task="ranking").job == "ranking"


def test_spellings_merge_across_roles_but_not_side_by_side(tmp_path):
    touch(tmp_path, "train/Cat/1.jpg train/Cat/2.jpg train/07/1.jpg test/cat/1.jpg test/7/1.jpg")
    assert len(set(rm.read_dataset(tmp_path).labels)) == 2
    with pytest.raises(ValueError, match="'Cat' and 'cat' differ only in spelling"):
        rm.read_dataset(touch(tmp_path, "train/cat/1.jpg"))
    assert set(rm.read_dataset(tmp_path / "train", spellings="keep").labels) == {"07", "Cat", "cat"}


def test_a_folder_name_that_is_not_text_gives_a_visible_label(tmp_path):
    touch(tmp_path, [os.fsdecode(b"caf\xe9/1.jpg"), "tea/1.jpg"])
    assert rm.read_dataset(tmp_path).labels.tolist() == ["caf\\xe9", "tea"]
