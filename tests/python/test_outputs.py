"""No command destroys a file, ignores an option, or advises one that does not exist."""

import os
import re
import stat
from pathlib import Path

import numpy as np
import pytest
import riemetric as rm
from pictures import picture
from riemetric.cli.advice import for_command_line
from riemetric.cli.parser import build_parser
from riemetric.io.outputs import replacing, write_together

LOMO = "--descriptor", "lomo"


@pytest.fixture
def work(scratch, cli):
    for who in range(4):
        for camera in "ab":
            picture(f"data/cam_{camera}/{who}_0.png", who, ord(camera))
    cli("train", "data", *LOMO, "-o", "model")
    cli("index", "model", "data", "-o", "g")
    Path("labels.csv").write_text("path,label\n")
    Path("index.html").write_text("<!DOCTYPE html><p>Mine")
    Path("link.npy").symlink_to("data/cam_a/0_0.png")
    return scratch


@pytest.mark.parametrize(
    "command",
    [
        "search g --report data/cam_a/0_0.png data/cam_a/1_0.png",
        "search g data --report index.html",
        "search g data --report g/gallery.safetensors",
        "search g data --report model",
        "train data -o data/cam_a/0_0.png",
        "train data -o g/model.safetensors",
        "evaluate data --table labels.csv",
        "evaluate data --table s.md --report s.md",
        "evaluate data --table s.md --report ./data/../s.md --descriptor lomo --trials 1",
        "extract data -o link.npy",
        "export g -o model",
        "demo --report index.html",
        "remove g ",
    ],
)
def test_no_file_is_harmed(work, cli, command):
    def contents():
        return {path: path.read_bytes() for path in work.rglob("*") if path.is_file()}

    before = contents()
    cli(*command.split(" "), status=2)
    assert contents() == before


def test_save_replaces_only_a_model_outside_a_gallery(work):
    for name in ("labels.csv", "g/model.safetensors"):
        with pytest.raises(ValueError, match=name):
            rm.save(rm.XQDA(), name)


@pytest.mark.parametrize(
    "command",
    [
        "train data --descriptor lomo -o out",
        "search g data/cam_a --report out.html",
        "export g -o out.npy",
        *(
            f"evaluate data --descriptor lomo --trials 1 --table out.{s}"
            for s in ("csv", "md", "tex")
        ),
    ],
)
def test_an_output_replaces_its_own_kind_through_a_link_and_keeps_permissions(work, cli, command):
    (work / "elsewhere").mkdir()
    link = Path(command.split()[-1])
    link.symlink_to(target := work / "elsewhere" / link.name)
    cli(*command.split())
    target.chmod(0o640)
    first = target.stat().st_ino
    cli(*command.split())
    assert link.is_symlink()
    assert target.stat().st_ino != first
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_pair_is_replaced_together_or_not_at_all(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    write_together({first: b"old"})
    with pytest.raises(OSError, match="directory"), replacing(first, second) as files:
        files[0].write(b"new")
        second.mkdir()
    assert first.read_bytes() == b"old"
    assert sorted(tmp_path.iterdir()) == [first, second]


@pytest.mark.parametrize(
    "options",
    [
        "data --labels labels.csv",
        "data --frame-axis 0",
        "data --columns label=x",
        "data --color",
        "data --skip-copies",
        "data --splits s.csv --trials 3",
        "x.npz --frame-size 3x3",
        "x.npz --equalize",
        "x.npz --layout class/image",
        "x.npz --skip-unreadable",
        "x.npz --rerank",
        "x.npz --max-gigabytes 1",
        "x.npz --average-precision plain",
        "x.npz --descriptor subspace",
        "x.npz --pairs p.csv --splits s.csv",
        "x.npz --pairs p.csv --seed 0",
    ],
)
def test_an_option_that_cannot_apply_is_an_error(work, cli, rng, options):
    np.savez("x.npz", X=rng.random((8, 12, 6, 5)), y=np.arange(8) % 2)
    message = cli("evaluate", *options.split(), status=2).err
    assert re.findall(r"--[a-z-]+", options)[-1] in message
    assert re.search("leave (it|them) out", message)


def test_every_option_that_a_message_names_exists():
    commands = build_parser()._subparsers._group_actions[0].choices.values()
    options = {option for command in commands for option in command._option_string_actions}
    for file in Path(rm.__file__).parent.rglob("*.py"):
        assert set(re.findall(r"--[a-z]+(?:-[a-z]+)*\b(?!-|\})", file.read_text())) - options <= {
            "--version"
        }, file


def test_advice_for_python_becomes_advice_for_the_command_line(scratch, cli, rng):
    np.savez("x.npz", X=rng.random((8, 12, 6)), y=np.arange(8) % 2)
    options = "--method", "spdml-airm", "--descriptor", "gaussian"
    assert (
        "pass --descriptor covariance-unmapped" in cli("evaluate", "x.npz", *options, status=2).err
    )
    assert (
        for_command_line("a: too small; lower the rank") == "a: too small; choose another --method"
    )


def test_a_name_that_is_not_text_gets_a_message(scratch, cli):
    Path(name := os.fsdecode(b"caf\xe9")).write_text("no model")
    assert "caf\\udce9" in cli("info", name, status=2).err
