"""The examples in the README and the manual run, and their links lead somewhere."""

import re
import runpy
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    text = page.read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    links = re.findall(r"\]\(([\w./-]+)[#)]", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_eeg_example_decodes_its_simulation(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["eeg.py"])
    runpy.run_path(str(ROOT / "examples/eeg.py"), run_name="__main__")
    correct = [int(count) for count in re.findall(r": (\d+) of 96", capsys.readouterr().out)]
    assert len(correct) == 2
    assert min(correct) > 64
