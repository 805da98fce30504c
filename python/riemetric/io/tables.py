"""CSV tables, as people and spreadsheets save them."""

import csv
import io
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 50
_LARGEST_TABLE = 500_000_000


@dataclass(frozen=True)
class Row:
    """One row's text by lower-case column name, and its place for messages."""

    cells: dict[str, str]
    place: str

    def __getitem__(self, column: str) -> str:
        if not self.cells.get(column):
            raise ValueError(f"{self.place}: the {column} is empty; fill it in or delete the row")
        return self.cells[column]


def folded(name: str) -> str:
    """Without differences of letter case, or of how accents are encoded."""
    return unicodedata.normalize("NFC", name).casefold()


def read_table(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows below the first line that names all `columns`. Every value stays text."""
    if path.stat().st_size > _LARGEST_TABLE or path.is_char_device():
        raise ValueError(f"{path}: is above the limit of 500 MB for a table; check that it is one")
    try:
        lines = io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
        for start, line in enumerate(lines[:_MOST_TITLE_LINES]):
            for separator in _SEPARATORS:
                header = [cell.lower() for cell in _cells(next(_reader([line], separator)))]
                if set(columns) <= set(header):
                    return _rows(path, lines, start + 1, separator, header)
    except UnicodeDecodeError as error:
        raise ValueError(f"{path}: is not UTF-8 text; save it as 'CSV UTF-8'") from error
    except csv.Error as error:
        raise ValueError(f"{path}: is not a CSV table ({error}); check its quotes") from error
    raise ValueError(f"{path}: no header names the columns {', '.join(columns)}; add one")


def _reader(lines: list[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _cells(record: list[str]) -> list[str]:
    return [cell.strip() for cell in record]


def _rows(path: Path, lines: list[str], start: int, separator: str, header: list[str]) -> list[Row]:
    repeated = [name for name in header if name and header.count(name) > 1]
    if repeated:
        raise ValueError(f"{path}: two columns are named {repeated[0]}; remove one")
    reader = _reader(lines[start:], separator)
    rows = []
    for cells in map(_cells, reader):
        place = f"{path}, line {start + reader.line_num}"
        if any(cells[len(header) :]):
            raise ValueError(f"{place}: has more cells than the header; quote text with separators")
        if any(cells) and [cell.lower() for cell in cells] != header:
            rows.append(Row(dict(zip(header, cells, strict=False)), place))
    if not rows:
        raise ValueError(f"{path}: has no rows below its header; add some")
    return rows
