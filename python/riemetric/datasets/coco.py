"""Annotations in the JSON format of COCO, as a table with a row for each box."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from riemetric.datasets.account import Account
from riemetric.datasets.aliases import role_of, words
from riemetric.datasets.entries import Entries
from riemetric.datasets.listings import read_listing
from riemetric.datasets.options import ReadOptions
from riemetric.datasets.tables import Table, require_table_size

_FILES_IN_A_FOLDER = ("*.coco.json", "*/*.coco.json", "annotations/instances_*.json")
_STRUCTURE = ("id", "image_id", "category_id", "iscrowd", "width", "height", "area", "file_name")


def annotation_files(folder: Path) -> list[Path]:
    """The files that COCO itself and annotation tools write beside their images."""
    return sorted(path for pattern in _FILES_IN_A_FOLDER for path in folder.glob(pattern))


def _image_folder(file: Path, first_name: str) -> Path:
    """For annotations/instances_val2017.json, the images may lie in val2017 or images/val2017."""
    part = file.stem.rpartition("_")[2]
    places = [
        start / place
        for start in (file.parent, file.parent.parent)
        for place in (part, f"images/{part}", "images", "")
    ]
    return next((place for place in places if (place / first_name).is_file()), file.parent)


def _rows(file: Path, root: Path | None, account: Account) -> Iterator[dict[str, Any]]:
    require_table_size(file)
    content = json.loads(file.read_bytes())
    images = {image["id"]: image for image in content["images"]}
    categories = {category["id"]: category["name"] for category in content["categories"]}
    folder = root or _image_folder(file, content["images"][0]["file_name"])
    annotated = {annotation["image_id"] for annotation in content["annotations"]}
    account.left_out["images without annotations"] += len(images.keys() - annotated)
    for number, annotation in enumerate(content["annotations"], 1):
        if annotation.get("iscrowd"):
            account.left_out["boxes around crowds"] += 1
            continue
        image = images[annotation["image_id"]]
        # An individual's name, where there is one, is an extra field beside its category.
        extras = image | annotation | annotation.get("attributes", {})
        yield {
            name: value
            for name, value in extras.items()
            if name not in _STRUCTURE and isinstance(value, str | int | float)
        } | {
            "number": number,
            "path": folder.absolute() / image["file_name"].replace("\\", "/"),
            "category": categories[annotation["category_id"]],
            "bbox": " ".join(map(str, annotation.get("bbox") or ())),
        }


def _role(file: Path) -> str | None:
    return next(filter(None, map(role_of, (*words(file.stem), file.parent.name))), None)


def read_coco(
    source: Path, files: Sequence[Path], options: ReadOptions, account: Account
) -> Entries:
    """Several files are the parts of a split, if their names or folders say so."""
    options.allow_only("columns root", "COCO annotations")
    rows: list[dict[str, Any]] = []
    for file in files:
        if len(files) > 1 and not _role(file):
            raise ValueError(f"{file}: is one of several, but not named as a split; name one file")
        try:
            split = {"role": _role(file)} if len(files) > 1 else {}
            rows += (row | split for row in _rows(file, options.root, account))
        except (
            KeyError,
            IndexError,
            TypeError,
            AttributeError,
            ValueError,
            RecursionError,
        ) as error:
            raise ValueError(
                f"{file}: is not COCO's JSON of images, annotations and categories ({error!r}); "
                "export it again, or give a table"
            ) from error
    if not rows:
        raise ValueError(f"{source}: has no annotations; add some")
    numbers, base = [row.pop("number") for row in rows], source.absolute()
    base = base if base.is_dir() else base.parent
    for row in rows:
        if row["path"].is_relative_to(base):
            row["path"] = row["path"].relative_to(base)
    headers = dict.fromkeys(name for row in rows for name in row)
    cells = {name: [str(row.get(name, "")).strip() for row in rows] for name in headers}
    table = Table(source, cells, numbers, options.columns or {}, "annotation")
    if "name" in cells and table.header("label") == "category" and "label" not in table.chosen:
        raise ValueError(
            f"{source}: annotations have both a name and a category; choose with --columns "
            "label=name or --columns label=category"
        )
    account.layout = f"COCO annotations, with labels from {table.header('label')}"
    form = "xywh" if any(cells["bbox"]) else None
    return read_listing(table, base, replace(options, box_format=form), account)
