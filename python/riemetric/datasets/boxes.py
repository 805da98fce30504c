"""Boxes from the columns of a table."""

import math
import re
from collections.abc import Iterable, Sequence

from riemetric.datasets.account import Account
from riemetric.datasets.tables import Table

Box = tuple[float, float, float, float]
"""Left, top, width and height, in pixels."""

_BETWEEN_NUMBERS = re.compile(r"[\s,;]+")


def _numbers(table: Table, row: int, cells: Sequence[str]) -> Box | None:
    if not any(cells):
        return None
    try:
        a, b, c, d = (float(cell.replace(",", ".")) for cell in cells)
        if math.isfinite(a + b + c + d):
            return a, b, c, d
    except ValueError:
        pass
    raise ValueError(f"{table.place(row)}: a box needs four numbers, not {list(cells)}; correct it")


def _box_columns(table: Table) -> tuple[list[str], str | None]:
    """The headers, and whether they end with a size (xywh) or a corner (xyxy) if they tell."""
    start = [table.header("left"), table.header("top")]
    if all(start):
        for form, sides in (("xyxy", ("right", "bottom")), ("xywh", ("width", "height"))):
            headers = [header for header in (*start, *map(table.header, sides)) if header]
            if len(headers) == 4:
                return headers, form
    return [header] if (header := table.header("box")) else [], None


def read_boxes(table: Table, form: str | None, account: Account) -> list[Box | None] | None:
    """A box for each row, or None for a row that leaves it empty and means the whole image."""
    headers, own_form = _box_columns(table)
    if form and (own_form or not headers):
        raise ValueError("--box-format applies only to one column of four numbers; leave it out")
    if not headers:
        return None
    rows: Iterable[Sequence[str]] = zip(*map(table.take, headers), strict=True)
    if not own_form:
        rows = (_BETWEEN_NUMBERS.split(text.strip("[]() ")) for (text,) in rows)
    boxes = [_numbers(table, row, cells) for row, cells in enumerate(rows)]
    given = [box for box in boxes if box]
    if given and max(map(max, given)) <= 1:
        raise ValueError(f"{table.path}: the boxes are fractions of the image; give them in pixels")
    form = own_form or form
    if not form and given and all(c > a and d > b for a, b, c, d in given):
        raise ValueError(
            f"{table.path}: the column {headers[0]} could end with a size or with a corner; pass "
            "--box-format xywh or --box-format xyxy"
        )
    if form == "xyxy":
        boxes = [box and (box[0], box[1], box[2] - box[0], box[3] - box[1]) for box in boxes]
    for row, box in enumerate(boxes):
        if box and min(box[2:]) <= 0:
            raise ValueError(f"{table.place(row)}: the box is empty; correct it or delete the row")
    if len(given) < len(boxes):
        account.notes.append(f"{len(boxes) - len(given)} rows have no box, and use the whole image")
    return boxes
