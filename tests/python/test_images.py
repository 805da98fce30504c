"""Image files as cameras, microscopes and editors save them."""

import base64
import io
import json
import re
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
import riemetric as rm
from pictures import picture, pixels_of
from PIL import Image, PngImagePlugin
from riemetric.io import formats
from riemetric.io.images import as_image

RAMP = np.arange(256).repeat(16).reshape(64, 64)


@pytest.mark.parametrize(
    ("mode", "name"),
    [
        ("L", "a.pgm"),
        ("L", "a.PNG"),
        ("LA", "a.png"),
        ("P", "a.png"),
        ("RGBA", "a.png"),
        ("CMYK", "a.tif"),
        ("RGB", "a.webp"),
        ("I;16", "a.png"),
        ("I;16", "a.pgm"),
        ("I;16", "a.tiff"),
    ],
)
def test_image_modes_read_alike(tmp_path, rng, mode, name):
    grey = rng.integers(90, 120, (9, 7), np.uint8)
    wide = Image.fromarray(grey.astype(np.uint16) * 257)
    (wide if mode == "I;16" else Image.fromarray(grey).convert(mode)).save(
        tmp_path / name, lossless=True
    )
    np.testing.assert_array_equal(rm.read_image(tmp_path / name), np.dstack([grey] * 3))


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize(("tag", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_exif_rotation_is_undone(tmp_path, name, tag, turns):
    exif = Image.Exif()
    exif[0x0112] = tag
    Image.fromarray(np.rot90(pixels_of(0), turns)).save(tmp_path / name, exif=exif)
    np.testing.assert_array_equal(rm.read_image(tmp_path / name), pixels_of(0))


@pytest.mark.parametrize(
    ("low", "high"),
    [(0, 255), (0, 1023), (0, 4095), (0, 16383), (0, 65535), (29000, 30500), (7000, 7900)],
)
def test_sixteen_bit_files_keep_their_contrast(tmp_path, low, high):
    wide = np.rint(low + RAMP * (high - low) / 255).astype(np.uint16)
    wide[-1, -1] = 65535  # A hot pixel.
    Image.fromarray(wide).save(tmp_path / "a.tif")
    np.testing.assert_array_equal(rm.read_image(tmp_path / "a.tif")[..., 0], RAMP)


def test_signed_values_are_stretched(tmp_path):
    values = (RAMP * 8 - 1000).astype("<i2").tobytes()
    Image.frombytes("I;16", (64, 64), values).save(tmp_path / "a.tif", tiffinfo={339: 2})
    np.testing.assert_array_equal(rm.read_image(tmp_path / "a.tif")[..., 0], RAMP)


def chunk(kind, content):
    return (
        struct.pack(">I", len(content))
        + kind
        + content
        + struct.pack(">I", zlib.crc32(kind + content))
    )


def wide_png(wide):
    header = struct.pack(">IIBBBBB", 64, 64, 16, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in wide))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )


def wide_tiff(wide, compression):
    content = wide.astype("<u2").tobytes()
    content = zlib.compress(content) if compression == 8 else content
    tags = {256: 64, 257: 64, 258: 16, 259: compression, 262: 2, 273: 122, 277: 3, 278: 64}
    entries = [
        struct.pack("<HHII", tag, 4, 1, v) for tag, v in (tags | {279: len(content)}).items()
    ]
    return b"II*\0" + struct.pack("<IH", 8, 9) + b"".join(entries) + bytes(4) + content


@pytest.mark.parametrize("write", [wide_png, lambda w: wide_tiff(w, 1), lambda w: wide_tiff(w, 8)])
def test_twelve_bit_colour_keeps_its_contrast(tmp_path, write):
    colours = np.dstack([RAMP, RAMP.T, 255 - RAMP])
    (tmp_path / "a").write_bytes(write(np.rint(colours * 4095 / 255)))
    np.testing.assert_array_equal(rm.read_image(tmp_path / "a"), colours)


def test_transparent_pixels_are_white(tmp_path):
    pixels = np.array([[[9, 9, 9, 0], [0, 0, 0, 255], [0, 0, 0, 51]]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "rgba.png")
    Image.fromarray(pixels).convert("LA").save(tmp_path / "la.png")
    Image.fromarray(np.uint8([[9, 0, 204]])).save(tmp_path / "key.png", transparency=9)
    Image.fromarray(np.uint8([[9, 0, 204]])).convert("P").save(tmp_path / "p.png", transparency=9)
    for image in (pixels, Image.fromarray(pixels), *tmp_path.iterdir()):
        assert as_image(image, "").tolist() == [[[255] * 3, [0] * 3, [204] * 3]]


def test_erased_pixels_stay_erased_in_reports(scratch, cli):
    for index in range(4):
        pixels = np.dstack([pixels_of(index % 2, index), np.full((32, 16), 255, np.uint8)])
        pixels[:16] = 255, 0, 0, 0
        (scratch / f"data/{index % 2}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(f"data/{index % 2}/{index}.png")
    cli("evaluate", "data", "--trials", 1, "--report", "r.html")
    encoded = re.search(r"jpeg;base64,([\w+/=]+)", (scratch / "r.html").read_text())[1]
    assert min(Image.open(io.BytesIO(base64.b64decode(encoded))).getpixel((2, 2))) > 245


def test_broken_metadata_does_not_stop_an_image(tmp_path):
    image, text = Image.fromarray(pixels_of(0)), PngImagePlugin.PngInfo()
    text.add_text("history", "x" * 3_000_000, zip=True)
    exif = Image.Exif()
    exif[0x0112] = 3
    image.rotate(180).save(tmp_path / "long.png", pnginfo=text, exif=exif)
    image.save(tmp_path / "exif.png", exif=b"Exif\0\0not a table")
    image.save(tmp_path / "sum.png", dpi=(72, 72))
    (tmp_path / "sum.png").write_bytes(
        (tmp_path / "sum.png").read_bytes().replace(b"pHYs\0", b"pHYs\1")
    )
    for path in tmp_path.iterdir():
        np.testing.assert_array_equal(rm.read_image(path), pixels_of(0))
    image.save(clean := tmp_path / "clean.jpg")
    for marker, block in ((b"\xe1", b"Exif\0\0II*\0\xff\xff\0\0"), (b"\xe2", b"ICC_PROFILE\0")):
        segment = b"\xff" + marker + struct.pack(">H", len(block) + 2) + block
        (tmp_path / "bad.jpg").write_bytes(b"\xff\xd8" + segment + clean.read_bytes()[2:])
        np.testing.assert_array_equal(rm.read_image(tmp_path / "bad.jpg"), rm.read_image(clean))


def test_every_format_of_pillow_is_read_and_other_files_counted(scratch, cli):
    for suffix in ("jpg", "avif", "mpo", "j2k", "tga", "pcx", "qoi", "sgi"):
        picture(f"photos/a.{suffix}", 0)
    pillow_heif.from_pillow(Image.fromarray(pixels_of(0))).save("photos/a.HEIC")
    (scratch / "photos/a.cr3").touch()
    printed = cli("extract", "photos", "-o", "rows.npy").err
    assert "1 other files (.cr3)" in printed
    assert len(np.load("rows.npy")) == 9


def test_heic_without_the_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "enable_heic", lambda: False)
    (tmp_path / "a.heic").write_bytes(b"a photograph")
    with pytest.raises(ValueError, match=r"riemetric\[heic\]"):
        rm.read_image(tmp_path / "a.heic")


def test_a_file_of_pages_is_a_set_or_is_refused(scratch, cli):
    for index in range(6):
        pages = [Image.fromarray(pixels_of(9))]
        pages += [Image.fromarray(pixels_of(index % 2, 9 * index + page)) for page in range(4)]
        (scratch / f"data/{index % 2}").mkdir(parents=True, exist_ok=True)
        pages[0].save(f"data/{index % 2}/{index}.tif", save_all=True, append_images=pages[1:])
    data = rm.read_dataset("data")
    assert [len(frames) for frames in rm.Frames().transform(data.items)] == [5] * 6
    cli("train", "data", "-o", "model")
    found = json.loads(cli("classify", "model", "data", "--json").out)
    assert [item["label"] for item in found] == [*"000111"]
    assert "has 5 pages" in cli("extract", "data", "-o", "rows.npy", status=2).err


def test_the_default_for_sets_sees_colour(scratch, cli, rng):
    equally_bright = {"red": (200, 60, 60), "green": (40, 141, 60), "blue": (70, 97, 208)}
    for name, colour in equally_bright.items():
        for index in range(12):
            (folder := scratch / f"data/{name}/{index % 4}").mkdir(parents=True, exist_ok=True)
            noisy = (colour + rng.normal(0, 12, (20, 20, 1))).clip(0, 255)
            Image.fromarray(noisy.astype(np.uint8)).save(folder / f"{index}.png")
    colour, grey = (
        json.loads(cli("evaluate", "data", "--json", *options).out)["results"][0]
        for options in ((), ("--grey",))
    )
    assert (colour["accuracy"], colour["frames"]) == (100, "20×20 colour")
    assert grey["accuracy"] < 70


@pytest.mark.parametrize(
    ("shape", "dtype", "cause"),
    [
        ((9, 9, 3), float, "range is ambiguous"),
        ((3, 9, 9), "u1", "channels"),
        ((3, 9, 4), "u1", "first or last"),
    ],
)
def test_ambiguous_arrays_are_refused(shape, dtype, cause):
    with pytest.raises(ValueError, match=cause):
        rm.GOG().describe([np.zeros(shape, dtype)])


def test_a_tiny_array_is_an_image():
    tiny = pixels_of(0)[6:10, 5:11]
    np.testing.assert_array_equal(*rm.GOG().describe([tiny, Image.fromarray(tiny)]))
