"""The host port's input and counter."""

import subprocess
import sys

import pytest

import zxemu


def test_the_guest_reads_what_was_sent_and_then_zeros():
    zx = zxemu.Machine("48k")
    host = zx.open_host_port()
    host.send("A")
    host.send(b"\xff")
    zx.basic.execute("PRINT IN 207;' IN 199;' IN 199;' IN 207;' IN 199")
    assert zx.screen.text().split()[:5] == ["2", "65", "255", "0", "0"]
    with pytest.raises(zxemu.UsageError, match="Latin-1"):
        host.send("€")


def test_more_input_is_asked_for_when_none_waits():
    zx = zxemu.Machine("48k")
    host, parts = zx.open_host_port(), iter(["ab", b"c", b""])
    host.on_input = lambda: next(parts)
    zx.memory.write(0x8000, bytes.fromhex("DB CF B7 C8 DB C7 D3 C7 18 F6"))  # echo while any waits
    zx.call(0x8000)
    assert host.text == "abc"


@pytest.mark.parametrize("model", ["48k", "plus3", "zx81"])
def test_the_counter_times_from_one_out_to_the_next(model):
    zx = zxemu.Machine(model, **({"ram": 32} if model == "zx81" else {}))
    host, start = zx.open_host_port(), 0x7000 if model == "zx81" else 0x8000
    # OUT (D7),A; LD B,0; DJNZ $; OUT (D7),A; then INIR four bytes to HL
    zx.memory.write(start, bytes.fromhex("D3 D7 06 00 10 FE D3 D7 01 D7 04 ED B2 C9"))
    zx.call(start, hl=start + 0x100, sp=start + 0x200, a=0)
    tstates = 7 + 255 * 13 + 8 + 11
    assert host.laps[1:] == [tstates]
    assert zx.memory.read(start + 0x100, 4) == tstates.to_bytes(4, "little")


def test_the_command_line_gives_the_guest_its_standard_input(tmp_path):
    (file := tmp_path / "echo.bin").write_bytes(bytes.fromhex("DBCF B7 2806 DBC7 D3C7 18F5 D3CF"))
    command = [sys.executable, "-m", "zxemu", "run", f"{file}@32768", "--headless", "--host-port"]
    result = subprocess.run(command, input="one\ntwo", capture_output=True, text=True, check=True)
    assert result.stdout == "one\ntwo"
