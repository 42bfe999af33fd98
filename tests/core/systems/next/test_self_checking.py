"""The programs of ZXSpectrumNextTests that judge the CPU, memory and NextRegs for themselves."""

import re
from itertools import pairwise

import pytest

import zxemu
from tests.outside import media
from zxemu.machine.machine import board_of

BLUE, RED, GREEN, CYAN, YELLOW = 1, 2, 4, 5, 6


def started(name):
    media("next/sd")
    zx = zxemu.open(media(f"next/tests/{name}.sna"), model="next")
    zx.run(frames=30)
    return zx


@pytest.mark.parametrize(("name", "count"), [("!Z80N", 23), ("!Z80Nc2", 6)])
@pytest.mark.parametrize("keys", ["25", pytest.param("235", marks=pytest.mark.slow)])
def test_every_z80n_instruction_is_ok(name, count, keys):
    zx = started(name)
    for key in keys:  # 28 MHz, all values, and go
        zx.press(key, frames=4)
        zx.run(frames=10)

    def verdicts():
        return re.findall("OK|ERR", zx.screen.text())

    for _ in range(100):
        if len(verdicts()) < count:
            zx.run(seconds=3)
    assert verdicts() == ["OK"] * count


def test_a_halt_after_di_lasts_for_ever():
    zx = started("DIHalt")
    assert (zx.cpu.halted, board_of(zx).z.port_fe & 7) == (True, GREEN)
    assert set(zx.memory[0x5800:0x5B00]) == {0x38}


def test_the_nextregs_differ_only_where_the_core_has_changed_since_3_1_5():
    """The mouse's bit in 0A has moved, and 10 now has a core's number. A board faults 8E too."""
    zx = started("!NextReg")
    zx.run(frames=50)
    papers = [zx.memory[0x5800 + number // 16 * 32 + number % 16] >> 3 & 7 for number in range(256)]
    faults = {number: paper for number, paper in enumerate(papers) if paper in (BLUE, RED, YELLOW)}
    assert faults == {0x0A: RED, 0x10: RED, 0x8E: YELLOW}
    assert papers[0xB1] == CYAN  # the last that it tries


def turns_of_loop(name):
    """The T-states of each turn, by the T-state at which it starts."""
    zx, times = started(name), []
    (loop,) = zx.debug.find(bytes.fromhex("ED 91 56 0B"))
    zx.run_until(pc=loop - 2)
    zx.hook(loop, lambda zx: times.append(zx.frame_tstates // 8))
    zx.run_until(pc=loop + 16 * 4 + 2)
    return {earlier: later - earlier for earlier, later in pairwise(times)}


def test_switching_pages_takes_just_the_instructions_time_without_contention():
    assert list(turns_of_loop("Chg8kB_2").values()) == [16 * 20 + 13] * 127


def test_switching_pages_in_contended_memory_is_slower_only_in_the_paper():
    turns = turns_of_loop("Chg8kBan")
    assert {tstates for at, tstates in turns.items() if at < 14335 - 333} == {333}
    assert min(tstates for at, tstates in turns.items() if 14335 < at < 57000) > 333
