"""`#rem` and `#code`."""

import os
import zipfile
from pathlib import Path

import pytest

from tests.basic.helpers import machine, zxemu
from zxemu.cli.run_watch import Watch
from zxemu.errors import FormatError

RETURN_42 = bytes.fromhex("012a00 212a00 c9")  # LD BC,42; LD HL,42, for the ZX80; RET
LOADER = '10 CLEAR 32767: LOAD ""CODE\n20 LET a=USR 32768\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("src/asm").mkdir(parents=True)
    Path("src/asm/my code.bin").write_bytes(RETURN_42)
    Path("src/a.bin").write_bytes(RETURN_42)
    Path("src/empty.bin").touch()


def listing(text):
    Path("src/game.bas").write_text(text)
    return "src/game.bas"


@pytest.mark.parametrize(
    ("model", "text"),
    [
        ("48k", "#rem a.bin\n10 LET a=USR 23760"),
        ("48k", "5 REM\n10 LET a=USR 23760\n#rem asm\\my code.bin@5"),
        ("48k", f"#code asm/my code.bin@$8000\n{LOADER}"),
        ("128k", f"#code a.bin@32768\n{LOADER}"),
        ("zx81", "#rem a.bin@0\n10 LET A=USR 16514"),
        ("zx80", "#rem a.bin\n10 LET A=USR(16427)"),
    ],
)
def test_a_listing_runs_its_machine_code(model, text):
    zx = machine(model)
    zx.load(listing(text))
    zx.run_until(lambda: zx.basic.variables.get("a") == 42, timeout=10)


@pytest.mark.parametrize(("model", "address"), [("48k", 23760), ("128k", 23760), ("zx81", 16514)])
def test_newlines_in_the_code_do_not_end_its_line(model, address):
    Path("src/a.bin").write_bytes(bytes.fromhex("110d76 11760d") + RETURN_42)  # LD DE, twice
    zx = machine(model)
    zx.load(listing(f"#rem a.bin\n10 LET A=USR {address}"))
    zx.run_until(lambda: zx.basic.variables.get("a") == 42, timeout=10)


def test_it_builds_what_the_options_build():
    options = "--rem", "src/a.bin@2", "--code", "src/a.bin@32768"
    zxemu("build", listing(LOADER), "-o", "options.tap", *options)
    result = zxemu("build", listing(f"#rem a.bin@2\n#code a.bin@32768\n{LOADER}"), "-o", "a.tap")
    assert "a.bin is in line 2, at address 23760." in result.stdout
    assert Path("a.tap").read_bytes() == Path("options.tap").read_bytes()


def test_each_program_has_its_own_and_the_contest_counts_it():
    file = listing("#program a\n10 CLS\n#program b\n#rem a.bin\n10 CLS\n")
    assert zxemu("list", file, "--count").stdout == "#program a\n10 4\n#program b\n1 10\n10 4\n"


def test_in_a_zip_it_is_the_zips_own_file():
    with zipfile.ZipFile("game.zip", "w") as archive:
        archive.writestr("game/game.bas", "#rem b.bin\n10 CLS\n")
        archive.writestr("game/b.bin", b"zipped")
    for file in ("game.zip", "game.zip/game/game.bas"):
        assert zxemu("list", file).stdout == "1 REM zipped\n10 CLS\n"


@pytest.mark.filterwarnings("ignore::zxemu.errors.ZxWarning")
@pytest.mark.parametrize(
    "comment",
    [
        "#rem", "#remember a.bin", "#rem the main loop", "#rem TODO", "#rem v1.0", "#rem asm",
        "#rem game.bas", "#rem example.org", "#code by ada@example.org", "#code ada@1982",
        "#code is in a.bin", "#code a.bin goes at 32768", "# rem a.bin", "#rem " + "x" * 5000,
    ],
    ids=lambda comment: comment[:30],
)  # fmt: skip
def test_prose_is_still_a_comment(comment):
    text = "#autostart 10\n#program a\n10 CLS\n#autostart 20\n{}\n#program b\n20 CLS\n"
    zxemu("build", listing(text.format("")), "-o", "plain.tap")
    assert zxemu("build", listing(text.format(comment)), "-o", "a.tap").exit_code == 0
    assert Path("a.tap").read_bytes() == Path("plain.tap").read_bytes()


@pytest.mark.parametrize(
    ("directive", "complaint"),
    [
        ("#rem b.bin", "there is no file"),
        ("#code a.bin", "has no address"),
        ("#rem empty.bin", "is empty"),
        ("#rem a.bin@10", "line 10 is in use"),
        ("#rem a.bin@10000", "line numbers go from 0"),
        ("#code a.bin@65535", "do not fit"),
        ("#rem large.bin", "too large"),
    ],
)
def test_a_fault_names_the_row(directive, complaint):
    Path("src/large.bin").write_bytes(bytes(45000))
    with pytest.raises(FormatError, match=f"game.bas:3:[67]: .*{complaint}"):
        machine("48k").load(listing(LOADER + directive))


def test_the_code_is_never_overwritten():
    Path("src/a.tap").write_bytes(RETURN_42)
    file = listing("#rem a.tap\n10 CLS")
    assert zxemu("build", file, "-o", "src/a.tap").exit_code == 2
    assert zxemu("run", file, "--headless", "--save", "src/a.tap").exit_code == 2
    assert Path("src/a.tap").read_bytes() == RETURN_42


def test_coverage():
    listing("#rem a.bin\n10 IF USR 23760=42 THEN GO TO 30\n20 CLS\n30 CLS\n")
    Path("a.zx.toml").write_text('steps = [{ load = "src/game.bas" }, { expect_report = 0 }]')
    assert zxemu("test", "--lcov", "a.info").exit_code == 0
    assert "DA:2,1\nDA:3,0\nDA:4,1\n" in Path("a.info").read_text()


def test_watch_follows_the_files_that_are_named_now():
    watch = Watch(listing("#rem a.bin\n10 CLS"), lambda: "started")

    def looks():
        return [watch.reload() for _ in range(3)]

    once, never = [None, "started", None], [None] * 3
    assert looks() == never
    os.utime("src/a.bin", (1, 1))
    assert looks() == once
    listing("#rem later.bin\n10 CLS")
    assert looks() == once
    os.utime("src/a.bin", (2, 2))
    assert looks() == never
    Path("src/later.bin").write_bytes(RETURN_42)
    assert looks() == once
