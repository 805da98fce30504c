"""Listing a million files, and a table of a million rows. The files are empty."""

from harness import check, main, run_process

# isort: split
import tempfile
from pathlib import Path

import openpyxl

IDENTITIES, CAMERAS, SHOTS = 20_000, 5, 10


def measure(name, path):
    program = "import sys, riemetric as rm; print(rm.read_dataset(sys.argv[1]).summary()['items'])"
    elapsed, memory, printed = run_process("-c", program, path)
    check(f"{name}: items", int(printed), at_least=10**6, at_most=10**6)
    check(f"{name}: time", elapsed, " s", at_most=30)
    check(f"{name}: memory", memory, " GB", at_most=1)


def write_files(root, template):
    rows = [("path", "identity", "camera_id", "split")]
    for who in range(IDENTITIES):
        role = "train" if who % 2 else "test"
        for camera in range(CAMERAS):
            names = [template.format(role, who, camera, shot) for shot in range(SHOTS)]
            (root / names[0]).parent.mkdir(parents=True, exist_ok=True)
            for name in names:
                (root / name).touch()
            rows += [(name, f"{who:06}", str(camera), role) for name in names]
    return rows


def folders_and_tables():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        rows = write_files(root, "{0}/{1:06}/photo_{2}{3}.jpg")
        measure("role/class/image", root)
        (root / "table.csv").write_text("\n".join(map(",".join, rows)))
        measure("CSV", root / "table.csv")
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(root / "table.xlsx")
        measure("workbook", root / "table.xlsx")


def file_names():
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), "cam{2}/{1:06}_{3}.jpg")
        measure("identities in file names", folder)


if __name__ == "__main__":
    main(folders_and_tables, file_names)
