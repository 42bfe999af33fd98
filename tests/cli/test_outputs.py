"""No command destroys its input, and a bad output is refused before the run."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.basic.helpers import zxemu as command
from tests.cli.test_run import headless
from zxemu.formats.reading import read
from zxemu.formats.tape.contents import Header
from zxemu.media import load_roms
from zxemu.models import MODELS


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.fixture
def inputs(monkeypatch, folder):
    for tape in ("a.tap", "demo/demo.tap"):
        Path(tape).parent.mkdir(exist_ok=True)
        command("build", "answer.bas", "-o", tape)
    monkeypatch.setattr("zxemu.media.programs.own_tapes_folder", lambda: folder)
    command("convert", "a.tap", "a.wav")
    Path("b.txt").write_text("10 LPRINT 1\n")
    Path("listing").write_text("10 PRINT 1\n")
    Path("rom").write_bytes(load_roms(MODELS["48k"]))
    Path("a.zx.toml").write_text('steps = [{ load = "a.tap" }]')
    Path("b.zx.toml").write_text('steps = [{ load = "listing" }, { screenshot = "listing" }]')
    os.link("a.tap", "hard.tap")
    if os.name == "posix":
        Path("soft.szx").symlink_to("a.tap")
    else:
        os.link("a.tap", "soft.szx")
    Path("sub").mkdir()
    return contents()


@pytest.mark.parametrize(
    "arguments",
    [
        "run --headless a.tap --save a.tap",
        "run --headless a.tap --save sub/../a.tap",
        "run --headless a.tap --save hard.tap",
        "run --headless a.tap --save soft.szx",
        "run --headless demo --save demo/demo.tap",
        "run --headless a.wav --record a.wav",
        "run --headless b.txt --printer b.txt",
        "run --headless listing --screenshot listing",
        "run --headless --rom rom --screenshot rom",
        "run a.tap --frames 1 --save a.tap",
        "build answer.bas --code a.tap@32768 -o a.tap",
        "build answer.bas --rem a.tap@1 -o hard.tap",
        "convert a.wav ./a.wav",
        "debug a.tap -c save\ta.tap",
        "test a.zx.toml --junit a.zx.toml",
        "test a.zx.toml --lcov a.tap",
        "test b.zx.toml",
    ],
)
def test_an_input_is_not_overwritten(inputs, arguments):
    result = command(*arguments.split(" "))
    assert (result.exit_code, "which would be lost" in result.output) == (2, True)
    assert contents() == inputs


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--screenshot end.jpg", "End its name with .png"),
        ("--printer paper.pdf", ".png or .txt"),
        ("--save a.txt", "End it with"),
        ("--save a.p", "48K cannot be saved under this name"),
        ("--screenshot a.png --printer ./a.png", "both --screenshot and --printer"),
        ("--save a.wav --record a.wav", "both --save and --record"),
        ("--save a.tap --save-to a.tap", "both --save and --save-to"),
        ("--save locked.tap", "write-protected"),
        ("--save-to locked.tap", "write-protected"),
        ("--save-to really-tzx.tap", "really a tzx"),
    ],
)
def test_a_bad_output_is_refused_before_the_run(arguments, cause):
    Path("locked.tap").touch(0o444)
    Path("really-tzx.tap").write_bytes(b"ZXTape!\x1a\x01\x14")
    before = contents()
    result = headless("answer.bas", "--text", *arguments.split())
    assert (result.exit_code, cause in result.stderr, result.stdout) == (2, True, "")
    assert contents() == before


def test_a_snapshot_may_replace_the_one_resumed_but_not_a_zip():
    headless("loop.bas", "--frames", 1, "--save", "a.szx")
    first = Path("a.szx").read_bytes()
    assert headless("a.szx", "--frames", 1, "--save", "a.szx").exit_code == 0
    assert Path("a.szx").read_bytes() != first
    assert command("debug", "a.szx", "-c", "save a.szx").exit_code == 0
    with zipfile.ZipFile("zip.szx", "w") as archive:
        archive.write("a.szx")
    assert headless("zip.szx", "--frames", 1, "--save", "zip.szx").exit_code == 2


def test_a_save_may_be_added_to_the_loaded_tape_and_keeps_off_an_output():
    Path("save.bas").write_text('10 SAVE "guest"\n')
    command("build", "save.bas", "-o", "a.tap", "--autostart", 10)
    assert headless("a.tap", "--type", r"\n", "--save-to", "a.tap").exit_code == 0
    assert len(read("a.tap").content.blocks) == 4
    headless("save.bas", "--type", r"\n", "--save", "saved-1.tap")
    assert Header.parse(read("saved-2.tap").content.blocks[0].data).title == "guest"


@pytest.mark.parametrize("options", [[], ["--save-to", "all.tap"], ["--save-to", "all.tzx"]])
def test_runs_at_once_lose_no_save(options):
    runs = []
    for name in "AB":
        Path(f"{name}.bas").write_text(
            f'10 FOR i=1 TO 20: POKE 40000,CODE "{name}": SAVE "{name}" CODE 40000,1: NEXT i\n'
        )
        arguments = [f"{name}.bas", "--headless", "--type", r"\n" * 20, *options]
        runs.append(subprocess.Popen([sys.executable, "-m", "zxemu", *arguments]))
    assert [run.wait() for run in runs] == [0, 0]
    tapes = [file for file in Path().iterdir() if file.suffix != ".bas"]
    blocks = [block.data for tape in tapes for block in read(tape).content.blocks]
    pairs = zip(blocks[::2], blocks[1::2], strict=True)
    saves = [Header.parse(header).title + chr(data[1]) for header, data in pairs]
    assert sorted(saves) == ["AA"] * 20 + ["BB"] * 20
