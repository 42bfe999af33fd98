"""Symbols, hooks and the host port."""

import pickle
import subprocess

import pytest

import zxemu
from tests.outside import program
from zxemu.debug import GuestExit

RST_10, MASKABLE_INTERRUPT, FRAMES = 0x10, 0x38, 0x5C78


def test_pasmos_symbols(zx, tmp_path):
    (tmp_path / "a.asm").write_text(" org 8000h\nstart: ld a,(hl)\nend_: ret\nvalue: db 42\n")
    subprocess.run([program("pasmo"), "a.asm", "a.bin", "a.sym"], cwd=tmp_path, check=True)
    zx.memory[0x8000:0x8003] = (tmp_path / "a.bin").read_bytes()
    zx.symbols.load(tmp_path / "a.sym")
    assert zx.symbols == {"start": 0x8000, "end_": 0x8001, "value": 0x8002}
    assert zx.call("start", hl="value", iff1=0) == 7 + 10
    assert zx.cpu.a == 42
    zx.cpu.pc = 0x8000
    zx.run_until(pc="end_")
    assert zx.cpu.pc == 0x8001


def test_other_symbol_files(zx, tmp_path):
    (tmp_path / "a.sym").write_bytes(
        b"\xef\xbb\xbf; sjasmplus\r\nmain.loop: EQU 0x00008003\r\n\r\n"
        b"big: equ 0x00012345\n_c = $9000 ; addr, public\nten equ 10\nhex EQU #FF\n"
    )
    zx.symbols.load(tmp_path / "a.sym")
    assert zx.symbols == {"main.loop": 0x8003, "big": 0x12345, "_c": 0x9000, "ten": 10, "hex": 255}
    assert zx.symbols.place(0x8005) == "main.loop+2"
    assert zx.symbols.place(0x1000) == ""
    with pytest.raises(
        zxemu.UsageError, match=r"no symbol 'main\.lop'\. Did you mean 'main\.loop'"
    ):
        zx.call("main.lop")
    with pytest.raises(zxemu.UsageError, match="must be 0 to 65535"):
        zx.call("big")


def test_a_file_that_is_not_symbols_adds_none(zx, tmp_path):
    (tmp_path / "a.asm").write_text("a equ 1\n ld a,b\n")
    with pytest.raises(zxemu.FormatError, match=r"a\.asm:2: 'ld a,b' defines no symbol"):
        zx.symbols.load(tmp_path / "a.asm")
    assert not zx.symbols
    assert zx.symbols.get("a") is None


def test_copies_have_the_symbols_and_none_of_the_hooks(zx):
    zx.symbols["a"] = 1
    hook = zx.hook(MASKABLE_INTERRUPT, lambda _: None)
    zx.open_host_port()
    zx.run(frames=1)
    for twin in (zx.fork(), pickle.loads(pickle.dumps(zx))):
        twin.symbols["b"] = 2
        twin.basic.execute("OUT 207,1")
        assert (twin.symbols, twin.debug.breakpoints) == ({"a": 1, "b": 2}, ())
    assert (zx.symbols, hook.hits) == ({"a": 1}, 1)


def test_a_hook_sees_what_is_printed(zx):
    printed = []
    zx.basic.enter('PRINT "hello";: PAUSE 0')
    with zx.hook(RST_10, lambda zx: printed.append(zx.cpu.a)):
        zx.run(frames=5)
    zx.press("SPACE")
    assert bytes(printed) == b"hello"


@pytest.mark.zx_models("48k", "zx81")
def test_a_hook_runs_once_for_each_run_however_interrupts_fall(zx, code):
    iff1 = zx.cpu.iff1
    code("1b 7a b3 20fb c9")  # DEC DE until it is 0
    zx.cpu.pc, zx.cpu.iff1 = 0x6100, iff1
    hooks = [zx.hook(address, lambda _: None) for address in (0x6000, 0x6001, 0x6002, 0x6003)]
    zx.run(frames=0)
    zx.frame_tstates = 60_000
    zx.call(0x6000, de=600)
    assert [hook.hits for hook in hooks] == [600] * 4


def test_a_hook_can_stand_in_for_a_routine(zx, code):
    code("cd0070 3c c9")
    zx.hook(0x7000, lambda zx: setattr(zx.cpu, "a", 41), replace=True)
    zx.cpu.pc, zx.frame_tstates = 0x9000, 0
    assert (zx.call(0x6000), zx.cpu.a) == (17 + 4 + 10, 42)
    assert (zx.call(0x7000), zx.cpu.a, zx.cpu.pc) == (0, 41, 0x9000)


def test_a_hook_may_run_the_machine_or_raise(zx, code):
    code("04 c9", 0x7000)
    code("00 00 00 00")
    zx.cpu.b = 0
    zx.hook(0x6001, lambda zx: zx.call(0x7000))
    zx.debug.step(3)
    assert (zx.cpu.b, zx.cpu.pc) == (1, 0x6003)
    zx.hook(0x6003, lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        zx.step()
    zx.step()
    assert zx.cpu.pc == 0x6004
    with pytest.raises(zxemu.UsageError, match="cannot be called"):
        zx.hook(0, None)


@pytest.mark.zx_models("all")
def test_the_guest_prints_and_exits(zx, code):
    host, seen = zx.open_host_port(), []
    host.on_print = seen.append
    code("".join(f"3e{byte:02x} d3c7 " for byte in b"ok\r\n!\r") + "3e07 d3cf 18fe")
    assert host.wait_for_exit(1) == host.exit_code == 7
    assert host.text == "".join(seen) == "ok\n!\n"
    with pytest.raises(zxemu.Timeout, match="did not exit"):
        host.wait_for_exit(0.01)


def test_the_host_port_is_off_until_asked_for_and_survives_a_load(zx, tmp_path):
    zx.basic.execute("OUT 207,3")
    zx.save(tmp_path / "a.szx")
    zx.open_host_port()
    zx.load(tmp_path / "a.szx")
    with pytest.raises(GuestExit, match="code 3"):
        zx.basic.execute("OUT 207,3")
