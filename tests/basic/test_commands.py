"""`zxemu list` and `zxemu build`."""

import subprocess

import pytest

from tests.basic.helpers import zxemu
from tests.outside import media, program
from zxemu.formats.reading import read
from zxemu.formats.tape.contents import Header, programs, rom_blocks

HELLO = '10 PRINT "HELLO"\n20 STOP\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hello.bas").write_text(HELLO)
    (tmp_path / "code.bin").write_bytes(b"\x01\x2a\x00\x41\xc9")
    return tmp_path


@pytest.mark.parametrize("tape", ["a.tap", "a.tzx", "a.o", "a.p", "a.p81"])
def test_a_built_tape_lists_as_its_source(tape):
    assert zxemu("build", "hello.bas", "-o", tape).exit_code == 0
    assert zxemu("list", tape).output == HELLO


def test_fuse_reads_a_built_tape():
    zxemu("build", "hello.bas", "-o", "a.tap")
    listed = subprocess.run([program("listbasic"), "a.tap"], capture_output=True, text=True)
    assert listed.stdout.split() == HELLO.split()


@pytest.mark.parametrize("tape", ["a.tap", "a.p"])
def test_autostart(tape):
    zxemu("build", "hello.bas", "-o", tape)
    assert programs(read(tape).content)[0].autostart is None
    zxemu("build", "hello.bas", "-o", tape, "--autostart", 20)
    assert programs(read(tape).content)[0].autostart == 20


def test_code_follows_the_program():
    result = zxemu("build", "hello.bas", "-o", "a.tap", "--code", "code.bin@0x8000", "--name", "Hi")
    blocks = [block.data for block in rom_blocks(read("a.tap").content)]
    assert [Header.parse(data).description for data in blocks[::2]] == [
        'Program: "Hi"',
        'Bytes: "code" CODE 32768,5',
    ]
    assert "never loads code.bin" in result.stderr


@pytest.mark.parametrize(("tape", "address"), [("a.tap", 23760), ("a.o", 16427), ("a.p", 16514)])
def test_code_in_a_rem_is_at_the_well_known_address(tape, address):
    result = zxemu("build", "hello.bas", "-o", tape, "--rem", "code.bin")
    assert f"at address {address}" in result.output
    assert b"\x01\x2a\x00\x41\xc9" in programs(read(tape).content)[0].program[3:10]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bad.bas -o old.tap", "bad.bas:2:10: line 20"),
        ("none.bas -o old.tap", "none.bas: cannot be read"),
        ("big.bas -o old.tap --model 16k", "big.bas:9:1: line 9 makes the program too large"),
        ("big.bas -o old.p --ram 4", "big.bas:4:1: line 4 makes the program too large"),
        ("hello.bas -o old.p --ram 3", "Choose from: 1, 2, 4, 8, 16"),
        ("hello.bas -o old.tap --model zx81", "cannot hold a ZX81 program"),
        ("hello.bas -o old.tap --autostart 30", "its last line is 20"),
        ("hello.bas -o old.o --autostart 10", "cannot start a program"),
        ("hello.bas -o old.tap --code code.bin", "has no address"),
        ("hello.bas -o old.tap --code code.bin@65534", "do not fit"),
        ("hello.bas -o old.tap --code code.bin@23760", "overwrite the program"),
        ("hello.bas -o old.p --code code.bin@30000", "with --rem"),
        ("hello.bas -o old.tap --rem code.bin@10", "line 10 is in use"),
        ("hello.bas -o old.o --rem halt.bin", "offset 1 is 76"),
        ("hello.bas -o hello.bas", "is the listing itself"),
        ("hello.bas -o old.z80", "End it with"),
    ],
)
def test_a_failed_build_changes_nothing(arguments, message, folder):
    (folder / "bad.bas").write_text("10 CLS\n20 PRINT )")
    (folder / "big.bas").write_text("".join(f"{n} REM {'X' * 1000}\n" for n in range(1, 20)))
    (folder / "halt.bin").write_bytes(b"\x00\x76")
    for name in ("old.tap", "old.p"):
        (folder / name).write_bytes(b"precious")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    result = zxemu("build", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_counts_and_limits(folder):
    assert zxemu("list", "hello.bas", "--count").output == "10 11\n20 4\n"
    assert zxemu("list", "hello.bas", "--limit", 11).exit_code == 0
    over = zxemu("list", "hello.bas", "--count", "--limit", 10)
    assert (over.exit_code, over.stdout) == (1, "10 11\n20 4\n")
    assert "line 10 has 11 characters" in over.stderr
    (folder / "long.bas").write_text("".join(f"{n} CLS\n" for n in range(1, 12)))
    assert "there are 11 lines" in zxemu("list", "long.bas", "--limit", 80).stderr


def test_a_tape_of_several_programs(folder):
    listing = "#program one\n10 CLS\n#program two\n10 STOP\n"
    (folder / "both.bas").write_text(listing)
    zxemu("build", "both.bas", "-o", "a.tap")
    assert zxemu("list", "a.tap").output == listing
    assert zxemu("list", "a.tap", "--program", 2).output == "10 STOP\n"
    assert "Choose from 1 to 2" in zxemu("list", "a.tap", "--program", 3).stderr


def test_a_file_without_basic(folder):
    (folder / "a.scr").write_bytes(bytes(6912))
    result = zxemu("list", "a.scr")
    assert result.exit_code == 2
    assert "holds no BASIC program" in result.stderr


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("zx-letterpress", [80, 79, 80, 72, 77, 79, 80, 80, 80, 79]),
        ("ascii-ascent", [120, 120, 120, 120, 119, 119, 118, 119, 120, 120]),
    ],
)
def test_the_authors_counts(name, published):
    result = zxemu("list", media(f"tenliners/{name}.tap"), "--count", "--limit", max(published))
    assert result.output == "".join(f"{n} {length}\n" for n, length in enumerate(published, 1))
    assert result.exit_code == 0


@pytest.mark.parametrize("name", ["zeller", "amazing-active-display"])
def test_zx80_listings_build_to_their_tapes(name):
    zxemu("build", media(f"zx80/{name}.b80"), "-o", "a.o")
    assert zxemu("list", "a.o").output == zxemu("list", media(f"zx80/{name}.o")).output


def test_hexld3s_listing_is_of_an_earlier_version_than_its_tape():
    zxemu("build", media("zx80/hexld3.b80"), "-o", "a.o")
    built, saved = (
        zxemu("list", tape).output.splitlines() for tape in ("a.o", media("zx80/hexld3.o"))
    )
    changed = {int(line.split()[0]) for line in built if line not in saved}
    assert changed == {1, 2, 3, 4, 240, 400, 410, 420, 430, 500}  # the code, and its addresses
