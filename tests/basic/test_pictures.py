"""`zxemu list --picture`, against the ROMs' own LIST."""

import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.basic.helpers import machine, zxemu
from zxemu.basic import DIALECTS, Line

BORDER = 16
ROWS_COMPARED = 20


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drawn(model, file="a.bas"):
    machine(model)  # skips if there is no ROM
    result = zxemu("list", file, "--model", model, "--picture", "a.png")
    assert (result.exit_code, result.stdout) == (0, "")
    return np.asarray(Image.open("a.png").convert("RGB"))[BORDER:-BORDER, BORDER:-BORDER]


def write(model, lines):
    dialect = DIALECTS[model]
    program = b"".join(Line(*line).stored(dialect) for line in lines)
    Path("a.bas").write_text(f"#bytes {program.hex()}\n")


def listed_by_rom(model, file="a.bas"):
    zx = machine(model)
    zx.load(file, autorun=False)
    zx.run(frames=20)
    # There is no line 0, so no line gets the cursor.
    zx.basic.enter("CLS: LIST 0" if DIALECTS[model].is_spectrum else "LIST 0")
    zx.run(seconds=5)
    return zx.screen.pixels


def assert_as_rom(model):
    ours, screen = drawn(model), listed_by_rom(model)
    assert len(ours) <= 8 * ROWS_COMPARED
    wrong = min(
        ((screen[top : top + len(ours), 48:304] != ours).any(axis=2) for top in range(16, 72)),
        key=np.count_nonzero,
    )
    assert sorted({(y // 8, x // 8) for y, x in np.argwhere(wrong).tolist()})[:3] == []


def listable_codes(model):
    """All but those that end a line or hide what follows, or that crash a ZX80."""
    if model == "zx80":
        return [*range(0x40), *range(0x80, 0x100)]
    if model == "zx81":
        return [code for code in range(0x100) if code not in (0x76, 0x7E, 0x7F)]
    return [code for code in range(0x100) if code not in (8, 9, 13, 14) and not 16 <= code < 24]


@pytest.mark.parametrize("model", ["48k", "zx81", "zx80"])
@pytest.mark.parametrize("part", range(4))
def test_every_code_in_a_rem(model, part):
    chance, dialect = random.Random(part), DIALECTS[model]
    codes = listable_codes(model)[part::4] + [dialect.codes[" "]] * 20
    chance.shuffle(codes)
    rem = bytes([dialect.tokens["REM"]])
    write(model, [(n, rem + bytes(codes[at::4])) for at, n in enumerate((1, 20, 305, 9007))])
    assert_as_rom(model)


@pytest.mark.parametrize("model", ["48k", "ts2068", "zx81", "zx80"])
def test_a_program_with_full_rows(model):
    rems = "".join(f"{40 + n} REM {'X' * n}\n" for n in (22, 23, 24))
    Path("a.bas").write_text(f'10 FOR I=1 TO 100\n20 IF NOT I>2 THEN PRINT "A B";I\n{rems}')
    assert_as_rom(model)


def test_timex_keywords():
    text = '10 ON ERR GO TO 10: SOUND 1,2: PRINT FREE;STICK (1,1);"{|}~©": RESET \n20 DELETE 1,2\n'
    Path("a.bas").write_text(text + "30 REM a{b|c}d~e©f\n40 IF 1 THEN ON ERR RESET\n")
    assert_as_rom("ts2068")


def test_colours_and_movement():
    remarks = [
        b"\x10\x02red\x11\x06on yellow\x13\x01bright\x14\x01inverse",
        b"still\x14\x00\x10\x09\x11\x01contrast\x11\x09\x10\x04both\x10\x08\x11\x08\x13\x08clear",
        b"a\x06b\x06c\x17\x03\x00\xf5tab",
        b"O\x08\x15\x01/\x15\x00 A\x08B\x09C",
    ]
    write("48k", [(10 + at, b"\xea" + remark) for at, remark in enumerate(remarks)])
    assert_as_rom("48k")


@pytest.mark.parametrize("model", ["48k", "zx81", "zx80"])
def test_no_code_harms_the_lines_below_and_there_is_no_scroll(model):
    lines = "".join(f"{number} PRINT {number}\n" for number in range(10, 70))
    Path("a.bas").write_text(lines)
    plain = drawn(model)
    assert len(plain) == 60 * 8
    Path("a.bas").write_text("#rem a.bin\n" + lines)
    endings = [b"\x10\x07\xc9", b"\x11\x00\x40", b"\x16\x00\x00\x10", b"\x0e", b"\x7e", b"\x0d\x17"]
    for seed, ending in enumerate(endings):
        code = random.Random(seed).randbytes(200 * seed) + ending
        Path("a.bin").write_bytes(code.replace(b"\x76", b"") if model == "zx80" else code)
        assert np.array_equal(drawn(model)[-len(plain) :], plain)


def test_a_snapshot_shows_its_own_udgs():
    zx = machine("48k")
    zx.basic.enter("1 REM \\b")
    zx.basic.execute('POKE USR "b",BIN 10100000')
    zx.save("a.z80")
    assert (drawn("48k", "a.z80")[0, 72:80, 0] == 0).tolist() == [1, 0, 1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("picture", ["a.jpg", "nowhere/a.png", "code.png"])
def test_a_bad_name_is_refused(picture):
    Path("code.png").write_bytes(b"\xc9")
    Path("a.bas").write_text("#rem code.png\n10 CLS")
    assert zxemu("list", "a.bas", "--picture", picture).exit_code == 2
    assert Path("code.png").read_bytes() == b"\xc9"
