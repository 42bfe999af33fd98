"""Raw binaries, Intel hex, and files given as bytes."""

import json
import subprocess

import pytest

import zxemu
from tests import outside
from tests.basic.helpers import zxemu as command
from tests.formats import samples
from zxemu.formats.members import host_file
from zxemu.formats.reading import parse

PRINT_B_AND_C = bytes.fromhex("78 D3 C7 79 D3 C7 C9")
EXIT_7 = bytes.fromhex("3E 07 D3 CF C9")
END = ":00000001FF\n"


@pytest.mark.parametrize(
    ("model", "address"),
    [
        *((model, 32768) for model in ("48k", "128k", "plus2a", "plus3", "ts2068", "tc2048")),
        ("48k", 16384),
        ("48k", 23296),
        ("48k", 65350),  # where the stack was
        ("16k", 30000),
        ("zx81", 32750),
        ("zx80", 30000),
    ],
)
def test_a_raw_binary_is_called_by_usr_and_returns_to_basic(model, address, tmp_path):
    (tmp_path / "code.bin").write_bytes(PRINT_B_AND_C)
    zx = zxemu.open(f"{tmp_path}/code.bin@{address}", model)
    host = zx.open_host_port()
    assert zx.cpu.pc == address
    zx.run(frames=5)
    assert host.data == address.to_bytes(2, "big")
    zx.basic.execute("PRINT 6*7")
    zx.run(frames=3)
    assert "42" in zx.screen.text()
    assert address == 16384 or zx.memory.read(address, 7) == PRINT_B_AND_C


def test_without_autorun_it_is_only_loaded():
    zx = zxemu.open(PRINT_B_AND_C, address=40000, autorun=False)
    host = zx.open_host_port()
    zx.run(frames=5)
    assert (host.data, zx.memory.read(40000, 7)) == (b"", PRINT_B_AND_C)
    assert zx.memory.word(23730) == 39999  # RAMTOP


def test_the_command_line_runs_describes_and_protects_a_binary(tmp_path):
    (file := tmp_path / "code.bin").write_bytes(EXIT_7)
    assert command("run", f"{file}@0x8000", "--headless", "--host-port").exit_code == 7
    facts = json.loads(command("info", "--json", f"{file}@$8000").stdout)
    assert (facts["entry"], facts["segments"]) == (32768, [{"address": 32768, "bytes": 5}])
    assert host_file(f"{file}@32768") == file


def test_a_file_that_is_really_called_so_has_no_address(tmp_path):
    (file := tmp_path / "take@2").write_bytes(samples.program_tap())
    assert zxemu.open(file).tape.blocks


def test_a_binary_can_be_in_a_zip(tmp_path):
    (file := tmp_path / "a.zip").write_bytes(samples.zipped({"c.bin": EXIT_7}))
    assert zxemu.open(f"{file}/c.bin@32768").open_host_port().wait_for_exit() == 7


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (EXIT_7, "c.bin", "needs its address"),
        (EXIT_7, "c.bin@65533", "past address 65535"),
        (EXIT_7, "c.bin@16383", "not all RAM"),
        (b"", "c.bin@32768", "is empty"),
        (b":01800000C9B7\n", "c.hex", "line 1 has the wrong checksum"),
        (b":01800000C9B6\n:02800000C9B5\n", "c.hex", "line 2 has the wrong length"),
        (b":01800000C9B6\n\nhello\n", "c.hex", "line 3 is not"),
        (b":00000006FA\n", "c.hex", "unknown type 6"),
        (b":020000040001F9\n:01800000C9B6\n", "c.hex", "line 2 reaches address 0x18000"),
        (END.encode(), "c.hex", "no bytes"),
    ],
)
def test_bad_code_is_refused_and_the_machine_left_alone(data, name, message):
    zx = zxemu.Machine("48k")
    with pytest.raises(zxemu.FormatError, match=message):
        zx.load(data, name=name)
    assert zx.tstates == 0


@pytest.mark.parametrize(
    ("records", "entry"),
    [
        (END, 0x8000),
        (":009000016F\n", 0x9000),
        (":040000050000900067\n" + END, 0x9000),
        (":0400000308001000E1\n" + END, 0x9000),
    ],
)
def test_hex_starts_where_it_says_or_else_at_its_lowest_byte(records, entry):
    text = ":020000020900F3\r\n:01000000C936\r\n:020000020000FC\n:0280000000017D\n" + records
    code = parse(text.encode(), "").content
    assert (code.segments, code.entry) == (((0x8000, b"\0\1"), (0x9000, b"\xc9")), entry)


def test_hex_with_no_end_is_loaded_with_a_warning():
    with pytest.warns(zxemu.ZxWarning, match="cut off"):
        assert zxemu.open(b":01800000C9B6\n").memory[0x8000] == 0xC9


def test_sdccs_own_output_runs(tmp_path):
    (tmp_path / "m.c").write_text("__sfr __at 0xCF leave; void main(void) { leave = 9; }\n")
    options = ["-mz80", "--no-std-crt0", "--code-loc", "0x8000", "m.c"]
    subprocess.run([outside.program("sdcc"), *options], cwd=tmp_path, check=True)
    assert zxemu.open(tmp_path / "m.ihx").open_host_port().wait_for_exit() == 9


def test_files_of_other_kinds_can_be_bytes(tmp_path):
    zx = zxemu.open(b"10 PRINT 6*7\n", name="a.b81")
    zx.run_until(text="42")
    assert zx.model == "zx81"
    zx.save(tmp_path / "a.zxstate")
    assert zxemu.open((tmp_path / "a.zxstate").read_bytes()).tstates == zx.tstates

    zx = zxemu.open(memoryview(samples.program_tap()))
    blocks = zx.tape.blocks
    zx.tape.eject()
    zx.tape.insert(bytearray(samples.program_tap()))
    assert len(blocks) >= 2 and (zx.tape.blocks, zx.tape.file) == (blocks, None)
