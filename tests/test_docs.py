"""Runs the ```python examples in README.md and docs/*.md.

The blocks of a page run in order, in one temporary folder and one namespace. A block that needs an
absent ROM or tape is skipped, with those that use its variables. A comment on the line before a
block of any language changes what is done with it:

    <!-- not run -->         leaves it out
    <!-- file: game.bas -->  writes it to that file, for the blocks after it

Blocks that define `test_` functions, and scenario files, are given to pytest at the page's end.
"""

import dis
import re
import subprocess
import sys
import textwrap
from itertools import pairwise
from pathlib import Path

import pytest

import zxemu
from tests.outside import REPOSITORY

BLOCK = re.compile(
    r"(?:<!-- *(?:(?P<not_run>not run)[^\n]*?|file: *(?P<file>\S+) *)-->\s*?)?"
    r"^ *```(?P<language>\w*)\n(?P<text>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def has_examples(page):
    return "```python" in page.read_text(encoding="utf-8")


def run_block(code, namespace, after_skip):
    """Returns why it was skipped, if it was."""
    try:
        exec(code, namespace)
    except (zxemu.MissingRom, zxemu.FormatError, NameError) as error:
        is_absent = isinstance(error, zxemu.MissingRom) or "was not downloaded" in str(error)
        if not is_absent and not (after_skip and isinstance(error, NameError)):
            raise
        for before, step in pairwise(dis.get_instructions(code)):
            if step.opname == "STORE_NAME" and not before.opname.startswith("IMPORT"):
                namespace.pop(step.argval, None)
        return str(error)


def run_page(page):
    source, namespace, skips = page.read_text(encoding="utf-8"), {"__name__": "example"}, []
    for block in BLOCK.finditer(source):
        text, lines_before = (
            textwrap.dedent(block["text"]),
            source.count("\n", 0, block.start("text")),
        )
        if block["not_run"] or not (block["file"] or block["language"] == "python"):
            continue
        if block["file"] or re.search("^def test_", text, re.MULTILINE):
            Path(block["file"] or f"test_line_{lines_before}.py").write_text(text, encoding="utf-8")
        elif reason := run_block(
            compile("\n" * lines_before + text, page, "exec"), namespace, skips
        ):
            skips.append(f"line {lines_before}: {reason}")
    if [*Path().glob("test_*.py"), *Path().glob("*.zx.toml")]:
        command = [sys.executable, "-m", "pytest", "--zx-update", "-o", "zx_missing_rom=skip"]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        assert result.returncode == 0, result.stdout + result.stderr
    if skips:
        pytest.skip(f"{page.name} ran except for {len(skips)} examples, from {skips[0]}")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page):
    run_page(page)


@pytest.mark.parametrize(
    ("middle", "outcome"),
    [
        ("<!-- not run: it needs a window -->\n```python\nassert 0\n```", ZeroDivisionError),
        ("```python\nif x: raise zxemu.MissingRom('absent')\nx = 2\n```", pytest.skip.Exception),
        ("```python\nassert x == 2\n```", AssertionError),
    ],
)
def test_the_convention(tmp_path, middle, outcome):
    (tmp_path / "page.md").write_text(
        "<!-- file: a.txt -->\n```\n1\n```\n"
        "```python\nimport zxemu.files\nx = len(zxemu.files.read_file('a.txt').strip())\n```\n"
        f"{middle}\n```python\n1 / (x - 1)\n```\n"
    )
    with pytest.raises(outcome):
        run_page(tmp_path / "page.md")
