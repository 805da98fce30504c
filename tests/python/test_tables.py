"""Data sets as tables and as COCO annotations, and the law that every form reads alike."""

import json
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import riemetric as rm
from hypothesis import given
from hypothesis import strategies as st
from pictures import picture, pixels_of, touch
from riemetric.io.images import as_image


def table(root, text, **options):
    touch(root, [f"{name}.jpg" for name in "abcdef"])
    (root / "t.csv").write_text(text.replace(" / ", "\n"))
    return rm.read_dataset(root / "t.csv", **options)


def write_workbook(path, sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


ROLES = {
    "train": ("train", "Training", "TRAIN", "train_set", "image_train"),
    "query": ("query", "probe", "Queries", "image_query"),
    "gallery": ("gallery", "Gallery", "test", "bounding_box_test"),
}
HEADERS = [
    ("path", "File Name", "image", "img_path"),
    ("label", "Identity", "individual", "person_id", "CLASS"),
    ("camera", "camera_id", "Cam"),
    ("role", "split", "set", "Subset", "original_split"),
]
PLACES = (
    "{role}/{camera}/{label}/{shot}.png",
    "{role}/{label}/{camera}/{shot}.png",
    "{camera}/{role}/{label}/{shot}.png",
    "{role}/{camera}/{label}_{shot}.png",
    "{role}/{label}_c{number}s1_{shot}.png",
    "{role}/{label}/{label}_c00{number}_{shot}.png",
)


@given(st.data())
def test_one_data_set_reads_alike_in_every_layout_and_spelling(draws):
    def pick(options):
        return draws.draw(st.sampled_from(options))

    people = pick([("007", "012", "100", "101"), ("Zoë", "NA", "Renée Ó", "bo")])
    records = [
        (label, number, "train" if position < 2 else ("query", "gallery")[number - 1], shot)
        for position, label in enumerate(people)
        for number in (1, 2)
        for shot in range(pick((1, 2)))
    ]
    roles = {role: pick(spellings) for role, spellings in ROLES.items()}
    camera = pick(("cam{}", "c{}", "view{}", "Camera {}", "cam{}_night"))
    expected = [(label, number - 1, role) for label, number, role, _ in records]
    with tempfile.TemporaryDirectory() as folder:
        for index, place in enumerate(PLACES):
            root = Path(folder, str(index))
            inner = pick(("", "archive/", "a/b/"))
            names = [
                inner
                + place.format(role=roles[r], camera=camera.format(n), number=n, label=p, shot=s)
                for p, n, r, s in records
            ]
            assert_reads_as(touch(root, names), [root / name for name in names], expected)

        header = [pick(spellings) for spellings in HEADERS]
        rows = [
            [name.replace("/", pick("/\\")), p, pick(("{}", "0{}", "{}.0")).format(n), roles[r]]
            for name, (p, n, r, _) in zip(names, records, strict=True)
        ]
        order = draws.draw(st.permutations(range(4)))
        lines = [[row[column] for column in order] for row in (header, *rows)]
        lines = [["Field notes"], []] * pick((0, 1)) + lines + [[""] * 4]
        text = pick(("\n", "\r\n", "\r")).join(map(pick(",;\t|").join, lines))
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
            (root / "t.csv").write_bytes(text.encode(encoding))
            assert_reads_as(root / "t.csv", [root / name for name in names], expected)
        write_workbook(root / "t.xlsx", {"data": lines})
        assert_reads_as(root / "t.xlsx", [root / name for name in names], expected)


def assert_reads_as(source, paths, expected):
    data = rm.read_dataset(source)
    found = zip(data.labels.tolist(), data.cameras.tolist(), data.roles.tolist(), strict=True)
    assert dict(zip(data.items, found, strict=True)) == dict(zip(paths, expected, strict=True))
    assert (data.kind, data.job, data.summary()["left_out"]) == ("image", "ranking", {})


@pytest.mark.parametrize(
    ("spellings", "count"),
    [
        ("Cat|cat|CAT", 1),
        ("cow 1|cow1|Cow  01", 1),
        ("4|04|4.0|4,0", 1),
        ("1.5|1.50|1.05|15|1 5", 4),
        ("NA|nan|None|007|1,000|1", 6),
    ],
)
def test_spellings_of_a_label_merge(tmp_path, spellings, count):
    labels = spellings.split("|")
    text = " / ".join(
        ["path;label", *(f"{n}.jpg;{x}" for n, x in zip("abcdef", labels, strict=False))]
    )
    data = table(tmp_path, text)
    assert len(set(data.labels)) == count
    assert set(data.labels) <= set(labels)
    assert ("Merged" in str(data)) == (count < len(labels))
    assert table(tmp_path, text, spellings="keep").labels.tolist() == labels


def test_columns_are_used_or_counted(tmp_path):
    text = "image_id,path,species,identity,is_train / 1,a.jpg,cow,Bo,1 / 2,b.jpg,cow,Bo,0"
    data = table(tmp_path, text)
    assert (data.labels.tolist(), data.roles.tolist()) == (["Bo", "Bo"], ["train", "test"])
    assert data.summary()["unused"] == ["column image_id", "column species"]
    assert table(tmp_path, text, columns={"label": "species"}).labels.tolist() == ["cow", "cow"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("path,identity,class / a.jpg,x,y", "--columns label=identity"),
        ("path,label,s1,s2 / a.jpg,x,train,test / b.jpg,x,test,train", "--columns role=s1"),
        ('path,label / a.jpg,"x / b.jpg,y / c.jpg,y', "line 2: a quote is not closed"),
        ("path,label,split / a.jpg,x,train / ./a.jpg,x,test", "both train and test"),
        ("path,label,split / a.jpg,x,train / b.jpg,x,spare", "line 3: the role must be"),
        ("path,label / a.jpg,x / b.jpg,", "line 3: the label is empty"),
        ("path,label,cam / a.jpg,x,1 / b.jpg,x,#N/A", "line 3: the camera is '#N/A'"),
        ("path,label / z.jpg,x", "line 2: there is no file .*--root"),
        ("picture,kind / a.jpg,x", "picture, kind.*--columns"),
        ("path,label,x,y,w,h / a.jpg,x,.5,.5,.2,.2", "fractions"),
        ("path,label,x,y,w,h / a.jpg,x,5,5,0,2", "line 2: the box is empty"),
        ("path,label,x,y,w,h / a.jpg,x,5,5,nan,2", "line 2: a box needs four numbers"),
        ("path,label,bbox / a.jpg,x,1 2 8 9", "--box-format"),
    ],
)
def test_bad_tables_are_explained(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        table(tmp_path, text)


def test_a_workbook_keeps_numbers_and_text_apart(tmp_path):
    rows = [["path", "label"], ["a.jpg", 12], ["b.jpg", "007"]]
    write_workbook(
        path := touch(tmp_path, "a.jpg b.jpg") / "t.xlsx", {"one": rows, "two": rows[:2]}
    )
    with pytest.raises(ValueError, match="--sheet"):
        rm.read_dataset(path)
    data = rm.read_dataset(path, sheet="one")
    assert (data.labels.tolist(), data.summary()["unused"]) == (["12", "007"], ["sheet two"])


@pytest.mark.parametrize(
    ("header", "cells", "options"),
    [
        ("x,y,w,h", "2,4,8,20", {}),
        ("width,height,xmin,ymin,xmax,ymax", "16,32,2,4,10,24", {}),
        ("bb_left,bb_top,bb_width,bb_height", "2.0,4.0,8.0,20.0", {}),
        ("bbox", '"[2, 4, 8, 20]"', {"box_format": "xywh"}),
        ("bbox", "2 4 10 24", {"box_format": "xyxy"}),
    ],
)
def test_boxes_are_cut_out(tmp_path, header, cells, options):
    picture(tmp_path / "p.png", 0)
    data = table(tmp_path, f"path,label,{header} / p.png,x,{cells}", **options)
    assert (data.kind, data.boxes.tolist()) == ("box", [[2, 4, 8, 20]])
    np.testing.assert_array_equal(as_image(data.items[0], ""), pixels_of(0)[4:24, 2:10])


def test_a_box_is_clipped_to_its_image_or_refused(tmp_path):
    path = picture(tmp_path / "p.png", 0)
    np.testing.assert_array_equal(
        as_image(rm.Crop(path, (-3, 30, 5, 9)), ""), pixels_of(0)[30:, :2]
    )
    with pytest.raises(ValueError, match=r"p\.png#16,0,5,5: the box lies outside"):
        rm.GOG().describe([rm.Crop(path, (16, 0, 5, 5))])


def write_coco(file, folder, seed):
    names = [picture(folder / f"{i}.png", 0, 3 * seed + i).name for i in range(3)]
    boxes = [
        {"image_id": i, "category_id": 5 + half, "bbox": [0, 16 * half, 16, 16], "segmentation": []}
        for i in range(2)
        for half in range(2)
    ]
    content = {
        "images": [{"id": i, "file_name": name} for i, name in enumerate(names)],
        "categories": [{"id": 5, "name": "top"}, {"id": 6, "name": "bottom"}],
        "annotations": [*boxes, boxes[0] | {"iscrowd": 1}],
    }
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(content))


@pytest.mark.parametrize("file", ["{}/_annotations.coco.json", "annotations/instances_{}.json"])
def test_coco_annotations(tmp_path, cli, file):
    for seed, part in enumerate(("train", "val")):
        write_coco(tmp_path / file.format(part), tmp_path / part, seed)
    one = rm.read_dataset(tmp_path / file.format("val"))
    assert one.items[1] == rm.Crop(tmp_path / "val/0.png", (0, 16, 16, 16))
    assert one.labels.tolist() == ["top", "bottom"] * 2
    printed = json.loads(cli("evaluate", tmp_path, "--json", "--report", tmp_path / "r.html").out)
    assert printed["data"]["roles"] == {"train": 4, "validation": 4}
    assert printed["data"]["left_out"] == {
        "images without annotations": 2,
        "boxes around crowds": 2,
    }
    assert printed["results"][0]["accuracy"] == 100
