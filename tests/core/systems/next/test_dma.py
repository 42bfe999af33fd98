"""The zxnDMA. Times are counted from the states of the board's own, in dma.vhd."""

import pytest

from tests.assembling import read_port, start
from tests.core.systems.next.workshop import (
    BURST,
    DOWN,
    ENABLE,
    FIXED,
    LOAD,
    PORT,
    UP,
    ZILOG,
    ZXN,
    block,
    quiet_next,
    send,
    use_im_2,
)


@pytest.fixture
def zx():
    zx = quiet_next()
    zx.memory[0x9000:0x9007] = b"abcdefg"
    return zx


def moved(zx):
    return bytes(zx.memory[0xA000:0xA007]).replace(b"\0", b".")


@pytest.mark.parametrize(
    ("port", "a_mode", "b_mode", "expected"),
    [
        (ZXN, UP, UP, b"...def."),
        (ZILOG, UP, UP, b"...defg"),
        (ZXN, DOWN, UP, b"...dcb."),
        (ZXN, UP, DOWN, b".fed..."),
        (ZXN, FIXED, UP, b"...ddd."),
        (ZXN, UP, FIXED, b"...f..."),
    ],
)
def test_each_address_mode(zx, port, a_mode, b_mode, expected):
    send(zx, port, *block(0x9003, 0xA003, 3, a_mode, b_mode), ENABLE)
    assert moved(zx) == expected


def test_from_b_to_a_and_then_continued(zx):
    send(zx, ZXN, *block(0xA000, 0x9000, 2), 0x01, LOAD, 0xC0, 0xD3, ENABLE)
    assert moved(zx) == b"abcd..."


def test_to_and_from_a_port(zx):
    zx.nextregs[0x7F] = 0
    send(zx, 0x243B, 0x7F)
    send(zx, ZXN, *block(0x9000, 0x253B, 3, UP, PORT), ENABLE)
    send(zx, ZXN, *block(0x253B, 0xA000, 2, PORT, UP), ENABLE)
    assert moved(zx) == b"cc....."


def test_a_disabled_port_is_not_heard(zx):
    zx.nextregs[0x82] = 0xDF
    send(zx, ZXN, *block(0x9000, 0xA000, 3), ENABLE)
    assert (moved(zx), read_port(zx, ZXN)) == (b".......", 0xFF)


def test_it_cannot_write_to_itself(zx):
    zx.memory[0x9000] = 0x83  # which would disable it
    send(zx, ZXN, *block(0x9000, ZXN, 5, FIXED, PORT), ENABLE, 0xBB, 0x02)
    assert read_port(zx, ZXN) == 5


def test_reading_back_follows_the_mask(zx):
    assert read_port(zx, ZXN) == 0x3A
    send(zx, ZILOG, *block(0x9000, 0xA010, 0x103), ENABLE, 0xA7)
    assert bytes(read_port(zx, ZILOG) for _ in range(8)).hex() == "1a0301049114a11a"
    send(zx, ZILOG, 0xBB, 0x28)
    assert bytes(read_port(zx, ZILOG) for _ in range(3)).hex() == "041404"


@pytest.mark.parametrize(
    ("speed", "timing", "prescaler", "byte_ticks"),
    [(0, 0, 0, 64), (0, 1, 0, 48), (0, 2, 0, 32), (0, 3, 0, 64), (3, 2, 0, 5), (3, 1, 0, 6),
     (3, 1, 10, 323), (0, 1, 10, 344)],
)  # fmt: skip
def test_the_time_of_a_byte(speed, timing, prescaler, byte_ticks):
    zx, ticks = quiet_next(speed), []
    for length in (100, 1100):
        send(zx, ZXN, *block(0x9000, 0xA000, length, timing=timing, prescaler=prescaler))
        ticks.append(send(zx, ZXN, ENABLE))
    assert ticks[1] - ticks[0] == 1000 * byte_ticks


def test_the_ula_does_not_contend_its_port(zx):
    zx.nextregs[0x08], zx.nextregs[0x03] = 0, 0xA0
    send(zx, ZXN, *block(0x9000, 0xFE, 30000, FIXED, PORT, timing=2))
    start(zx, "HALT")
    zx.run(frames=1)
    assert send(zx, ZXN, ENABLE) == (7 + 12 + 4 + 5 + 4 * 30000) * 8


def test_taking_and_leaving_the_bus_costs_five_tstates(zx):
    send(zx, ZXN, *block(0x9000, 0xA000, 1))
    assert send(zx, ZXN, ENABLE) - send(zx, ZXN, 0x83) == (6 + 5) * 8


def test_a_burst_lets_the_cpu_run_and_restarts(zx):
    times, values = [], []
    zx.on_port(0x77, write=lambda *args: (times.append(zx.tstates), values.append(args[-1])))
    send(zx, ZXN, *block(0x9000, 0x77, 3, UP, PORT, 1, 100, BURST, restarts=True), ENABLE)
    start(zx, "loop: INC DE | JP {loop}", de=0)
    zx.run(tstates=61 * 3300)
    assert bytes(values[:7]) == b"abcabca"
    assert 3200 + 6 * 8 <= (times[60] - times[0]) / 60 <= 3200 + 10 * 8  # 6 T, and a cycle's end
    assert zx.cpu.de > 1500


@pytest.mark.parametrize(("breakers", "interrupts"), [(0, 1), (2, 5)])
def test_a_chosen_interrupt_breaks_in(zx, breakers, interrupts):
    use_im_2(zx, {0: "INC E | EI | RETI"})
    zx.nextregs[0xCC], zx.nextregs[0x23], zx.nextregs[0x22] = breakers, 100, 6
    send(zx, ZXN, *block(0x9000, 0xA000, 54000, FIXED, FIXED))  # for 4.6 frames
    start(zx, "EI | OUT (C),A | NOP | NOP | end: JR {end}", a=ENABLE, e=0)
    zx.run_until(pc=0x8005)
    assert zx.cpu.e == interrupts


@pytest.mark.parametrize("breakers", [0, 0x80])
def test_an_nmi_breaks_in_if_it_may(zx, breakers):
    zx.nextregs[0xCC] = breakers
    send(zx, ZXN, *block(0x9000, 0xA000, 5000, FIXED, FIXED))
    start(zx, "OUT (C),A | HALT", a=ENABLE)
    zx.run(tstates=1000)
    zx.nmi()
    zx.run(tstates=1000)
    assert (0x66 < zx.cpu.pc < 0x100) == bool(breakers)


def test_it_waits_for_the_spi_port(zx):
    send(zx, ZXN, *block(0xEB, 0xA000, 100, PORT, UP, timing=2))
    assert send(zx, ZXN, ENABLE) == (7 + 12 + 4 + 5 + 16 * 100) * 8
