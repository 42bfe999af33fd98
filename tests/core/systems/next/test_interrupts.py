"""The line interrupt, the hardware IM 2 and the CTC."""

import random

import pytest

from tests.assembling import execute, read_port, start
from tests.core.systems.next.workshop import (
    LINE_0_TICK,
    LINE_TICKS,
    quiet_next,
    send,
    set_registers,
    use_im_2,
)

LINE, CTC_0, ULA = 0, 3, 11
CTC = [0x183B, 0x193B, 0x1A3B, 0x1B3B]


@pytest.fixture
def zx():
    return quiet_next(3)


@pytest.mark.parametrize(("line", "offset", "before"), [(100, 0, 99), (0, 0, -1), (260, 30, 229)])
def test_the_line_interrupt_comes_as_the_paper_of_the_line_before_ends(zx, line, offset, before):
    set_registers(zx, {0x64: offset, 0x23: line & 255, 0x22: 6 | line >> 8})
    start(zx, "IM 1 | EI | HALT")
    zx.run_until(pc=0x38)
    assert 0 <= zx.frame_tstates - 13 - (LINE_0_TICK + before * LINE_TICKS + 256 * 4) < 5
    assert (zx.nextregs[0x22] >> 7, zx.nextregs[0xC8], zx.nextregs[0x20]) == (1, 2, 0x80)
    zx.nextregs[0xC8] = 2
    zx.run(tstates=30)
    assert (zx.nextregs[0x22] >> 7, zx.nextregs[0xC8]) == (0, 0)


def test_nextregs_22_and_c4_share_their_enables(zx):
    zx.nextregs[0xC4] = 0x02
    assert zx.nextregs[0x22] == 0x06
    zx.nextregs[0x22] = 0x01
    assert zx.nextregs[0xC4] == 0x01


def noting(source, body="NOP"):
    return f"LD (HL),{source} | INC HL | EI | {body} | LD (HL),{100 + source} | INC HL | RETI"


def notes(zx):
    start(zx, "EI | loop: JR {loop}", hl=0x9000)
    zx.run(tstates=3000)
    return list(zx.memory[0x9000 : zx.cpu.hl])


def test_the_chain_serves_in_order_and_each_waits_for_reti(zx):
    use_im_2(zx, {source: noting(source) for source in (LINE, 4, ULA)})
    zx.nextregs[0x20] = 0xC2
    assert notes(zx) == [0, 100, 4, 104, 11, 111]


def test_an_earlier_source_breaks_into_a_later_one(zx):
    use_im_2(zx, {LINE: noting(LINE), ULA: noting(ULA, "DEFB 237,145,32,128")})
    zx.nextregs[0x20] = 0x40
    assert notes(zx) == [11, 0, 100, 111]


def test_a_request_waits_for_im_2_and_is_dropped_with_the_mode(zx):
    use_im_2(zx, {LINE: "INC E | RETI"})
    zx.cpu.im, zx.nextregs[0x20] = 1, 0x80
    execute(zx, "EI | NOP | LD D,E | IM 2 | NOP | LD C,E", e=0)
    assert (zx.cpu.d, zx.cpu.c) == (0, 1)
    set_registers(zx, {0x20: 0x80, 0xC8: 2})
    assert zx.nextregs[0xC8] == 2
    zx.nextregs[0xC0] = 0
    assert zx.nextregs[0xC8] == 0


@pytest.mark.parametrize(
    ("channels", "period_ticks"),
    [
        ({0: (0x85, 100)}, 1600),
        ({2: (0xA5, 0)}, 65536),
        ({3: (0x05, 10), 0: (0x45, 3), 1: (0xC5, 7)}, 160 * 21),
        ({1: (0x8D, 50), 0: (0x05, 9)}, 800),
    ],
)
def test_the_ctc_interrupts_at_its_period(zx, channels, period_ticks):
    use_im_2(zx, dict.fromkeys(range(CTC_0, CTC_0 + 4), "INC DE | EI | RETI"))
    for channel, words in channels.items():
        send(zx, CTC[channel], *words)
    start(zx, "EI | loop: JR {loop}", de=0)
    zx.run(tstates=200 * period_ticks + period_ticks // 2)
    assert zx.cpu.de == 200
    assert zx.nextregs[0xC5] == sum(words[0] >> 7 << n for n, words in channels.items())


def test_a_timer_is_stopped_by_a_reset_and_waits_for_its_trigger(zx):
    send(zx, CTC[1], 0x2D, 50)
    zx.run(tstates=5000)
    assert (read_port(zx, CTC[1]), read_port(zx, 0x1C3B)) == (50, 0)
    send(zx, CTC[1], 0x39)  # another edge
    zx.run(tstates=10 * 256)
    assert read_port(zx, CTC[1]) == 40
    send(zx, CTC[1], 0x03)
    zx.run(frames=1)
    assert (read_port(zx, CTC[1]), zx.nextregs[0xC9]) == (50, 0)


@pytest.mark.parametrize("seed", range(4))
def test_cascaded_counts_are_as_by_division(zx, seed):
    chance = random.Random(seed)
    first, second, third = (chance.randint(2, 9) for _ in range(3))
    for channel, words in ((1, (0x45, second)), (2, (0x45, third)), (0, (0x25, first))):
        send(zx, CTC[channel], *words)
    began = zx.tstates
    for steps in sorted(chance.sample(range(100, 3000, 7), 5)):
        start(zx, "HALT")
        zx.run(tstates=began + 256 * steps + 50 - zx.tstates)
        assert [read_port(zx, port) for port in CTC[:3]] == [
            first - steps % first,
            second - steps // first % second,
            third - steps // (first * second) % third,
        ]
    assert zx.nextregs[0xC9] == 7
