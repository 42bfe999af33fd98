from pathlib import Path

import pytest

import zxemu as package
from tests.basic.helpers import zxemu
from tests.formats import samples
from zxemu.errors import MissingRom
from zxemu.formats.disk.filing import catalogue
from zxemu.formats.reading import read

GAME = '10 CLEAR 39999: LOAD ""SCREEN$: LOAD ""CODE 40000: PRINT USR 40000\n'


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "title picture.bin").write_bytes(b"\x55" * 6144 + b"\x38" * 768)
    (tmp_path / "sum.bin").write_bytes(b"\x01\x39\x30\xc9")  # LD BC,12345 and RET


def build(text, output, *options):
    Path("game.bas").write_text(text)
    return zxemu("build", "game.bas", "-o", output, *options)


def build_game(output, *options):
    code = ("--code", "title picture.bin@16384", "--code", "sum.bin@40000")
    assert build(GAME, output, *code, *options).exit_code == 0


def names(file):
    return [each.name for each in catalogue(read(file).content).files]


def started(file, model=None):
    try:
        return package.open(file, model)
    except MissingRom:
        pytest.skip("a ROM is absent")


def test_loads_name_their_files_on_a_plus_3():
    build_game("a.dsk")
    assert names("a.dsk") == ["DISK", "TITLE_PI", "SUM"]
    assert 'LOAD "TITLE_PI"SCREEN$ : LOAD "SUM"CODE 40000: PRINT' in zxemu("list", "a.dsk").stdout


@pytest.mark.parametrize(
    ("file", "model", "options"),
    [
        ("a.dsk", None, []),
        ("a.trd", None, []),
        ("a.scl", "48k", ["--name", "mine"]),
    ],
)
def test_a_built_disk_starts_by_itself_and_loads_its_code(file, model, options):
    build_game(file, *options)
    zx = started(file, model)
    zx.run_until(text="12345", timeout=30)
    assert zx.memory[0x5000] == 0x55


@pytest.mark.parametrize("file", ["a.dsk", "a.trd"])
def test_build_says_where_a_rem_is_once_loaded_from_disk(file):
    said = build("10 PRINT 7*11\n", file, "--rem", "sum.bin").stdout
    address = int(said.split()[-1].rstrip("."))
    zx = started(file)
    zx.run_until(text="77", timeout=30)
    assert bytes(zx.memory[address : address + 4]) == b"\x01\x39\x30\xc9"


def test_a_named_program_gets_a_starter():
    build_game("a.trd", "--name", "mine")
    assert names("a.trd") == ["boot.B", "mine.B", "title pi.C", "sum.C"]


@pytest.mark.parametrize("text", ['1 LOAD ""CODE: CLS\n2 STOP', '1 IF 1 THEN LOAD ""CODE: CLS'])
def test_a_line_that_trdos_would_cut_short_is_refused(text, tmp_path):
    result = build(text, "a.trd", "--code", "sum.bin@40000")
    assert result.exit_code == 2 and "Split line 1" in result.stderr
    assert not (tmp_path / "a.trd").exists()


def test_build_warns_that_trdos_has_no_play():
    assert "48 BASIC" in build('10 PLAY "c"', "a.trd").stderr
    assert not build('10 PLAY "c"', "a.dsk").stderr


def test_a_zx81_listing_cannot_go_on_a_disk():
    assert "no drive" in build("10 CLS", "a.dsk", "--model", "zx81").stderr


def test_a_tape_becomes_a_disk_with_no_two_names_alike(tmp_path):
    code = samples.saved(3, b"hello", b"abc", 40000, 0)
    (tmp_path / "a.tap").write_bytes(samples.program_tap() + samples.tap(*code, *code))
    assert zxemu("convert", "a.tap", "a.dsk").exit_code == 0
    assert names("a.dsk") == ["DISK", "HELLO", "2HELLO"]
    (tmp_path / "a.tap").write_bytes(samples.program_tap() + samples.tap(code[1]))
    assert "no header" in zxemu("convert", "a.tap", "b.dsk").stderr


def test_saving_a_machine_as_a_disk_points_to_the_drive():
    with pytest.raises(package.UsageError, match=r"zx\.disk\.save"):
        package.Machine("48k").save("a.dsk")
