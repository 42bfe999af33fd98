"""Time, memory, calls and options, as the interface describes them."""

import re

import numpy as np
import pytest

import zxemu
from tests.assembling import assemble, start
from tests.blank import blank
from zxemu import Timeout, ZxError


@pytest.fixture
def looping():
    zx = blank("48k")
    start(zx, "loop: INC HL | JP {loop}", hl=0)  # 6 T and 10 T
    return zx


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("48", "48k"),
        ("48K", "48k"),
        ("+2", "plus2"),
        ("+2A", "plus2a"),
        ("+3", "plus3"),
        ("TS1000", "zx81"),
    ],
)
def test_model_spellings(spelling, name):
    assert zxemu.Machine(spelling).model == name


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": "c64"}, "no model called 'c64'.*zx81"),
        ({"model": "zx80", "ram": 3}, "1, 2, 4, 8, 16"),
        ({"ram": 16}, "RAM"),
        ({"refresh_hz": 60}, "refresh"),
        ({"model": "zx81", "late_timing": True}, "for Spectrums"),
        ({"joystick": "timex"}, "kempston"),
        ({"sample_rate": 100}, "8000"),
    ],
)
def test_bad_options(arguments, message):
    with pytest.raises(ZxError, match=message):
        zxemu.Machine(**arguments)


def test_a_run_stops_at_the_first_boundary_at_or_after_its_end(looping):
    for tstates, total in ((0, 0), (6, 6), (1, 16), (7, 32)):
        looping.run(tstates=tstates)
        assert looping.tstates == total
    looping.run(frames=2)
    assert (looping.tstates, looping.frame_tstates, looping.frame_count) == (2 * 69888, 0, 2)
    looping.run(seconds=1)
    assert looping.tstates == 2 * 69888 + 3_500_000


@pytest.mark.parametrize(
    "arguments",
    [{}, {"frames": 1, "seconds": 1}, {"frames": -1}, {"frames": 1.5}, {"seconds": float("nan")}],
)
def test_a_run_needs_one_sensible_length(looping, arguments):
    with pytest.raises(ZxError):
        looping.run(**arguments)


def test_setting_the_frame_position_takes_no_time(looping):
    looping.frame_tstates = 69880
    assert (looping.step(), looping.step(), looping.tstates, looping.frame_tstates) == (
        6,
        10,
        16,
        8,
    )


def test_run_until_pc_finds_its_next_visit(looping):
    for visit in (1, 2):
        looping.run_until(pc=0x8000)
        assert looping.tstates == 16 * visit


def test_run_until_a_condition(looping):
    looping.run_until(lambda: True)
    assert looping.tstates == 0
    looping.run_until(lambda zx: zx.cpu.hl > 5000)
    assert looping.frame_count == 2


def test_a_timeout_shows_the_screen(zx):
    before = zx.tstates
    with pytest.raises(Timeout, match=r"(?s)'nothing' did not appear.*\|© 1982 Sinclair"):
        zx.run_until(text="nothing", timeout=2)
    assert zx.tstates - before == pytest.approx(7_000_000, abs=30)
    zx.run_until(text=re.compile(r"19\d\d"), timeout=0)


def test_memory_by_index_and_slice(looping):
    memory = looping.memory
    memory[0x9000:0x9003], memory[-1], memory[0] = [1, 2, 3], 9, 7
    assert (bytes(memory[0x9000:0x9003]), memory[0xFFFF], memory[0]) == (b"\1\2\3", 9, 0)
    assert (len(memory), looping.tstates) == (0x10000, 0)
    with pytest.raises(IndexError):
        memory[0x10000]
    for index, value in ((0x9000, 256), (slice(0x9000, 0x9002), b"abc"), (slice(0, 1), 1)):
        with pytest.raises(ZxError):
            memory[index] = value


def test_call_returns_the_routines_time_and_leaves_its_results(looping):
    code = assemble("XOR A | again: ADD A,C | DJNZ {again} | RET", 0x9000)
    looping.memory[0x9000 : 0x9000 + len(code)] = code
    assert looping.call(0x9000, b=6, c=7) == 4 + 6 * 4 + 5 * 13 + 8 + 10
    assert (looping.cpu.a, looping.cpu.pc, looping.cpu.sp) == (42, 0x8000, 0xFFFF)


def test_call_refusals(looping):
    with pytest.raises(Timeout, match="0x8000 did not return"):
        looping.fork().call(0x8000, timeout=0.1)
    with pytest.raises(ZxError, match="no register called 'hi'"):
        looping.call(0x9000, hi=1)
    with pytest.raises(ZxError, match="not in RAM"):
        looping.call(0x9000, sp=0x1000)


def test_nmi_and_reset(looping):
    looping.nmi()
    assert (looping.step(), looping.cpu.pc) == (11, 0x66)
    looping.reset()
    assert (looping.cpu.pc, looping.memory[0x8000], looping.tstates) == (0, 0x23, 11)


@pytest.mark.zx_models("48k", "128k", "plus3", "ts2068")
def test_a_call_is_not_charged_for_the_interrupt_that_was_due(zx):
    zx.memory[0x8000:0x8005] = assemble("again: DJNZ {again} | RET | DI | RET", 0x8000)
    for loops in (1, 2, 3, 100):
        zx.run(frames=1)
        zx.cpu.iff1 = zx.cpu.iff2 = True
        assert zx.call(0x8000, b=loops) == 13 * loops - 5 + 10
        assert zx.cpu.iff1
    zx.run(frames=1)
    assert (zx.call(0x8003), zx.cpu.iff1) == (14, False)


def test_a_16k_can_be_called_at_power_on():
    zx = blank("16k")
    zx.memory[0x7000] = 0xC9
    assert zx.call(0x7000) == 10


def test_whole_numbers_come_in_any_type(looping):
    looping.run(tstates=1.6e3)
    looping.cpu.iff2, looping.cpu.a = np.True_, np.uint8(7)
    assert (looping.tstates, looping.cpu.iff2, looping.cpu.a) == (1600, True, 7)
    with pytest.raises(ZxError, match="whole number"):
        looping.run(frames=1.5)
