"""The hardware under firmware of our own, so that these run where the real ROMs are absent."""

import numpy as np
import pytest

from tests.assembling import assemble, execute, read_port, start, write_port
from tests.blank import blank
from tests.core.systems.zx8x import firmware

BLACK = 0
HELLO = bytes([0x2D, 0x2A, 0x31, 0x31, 0x34])


def test_lines_and_frames_take_the_time_of_their_instructions():
    zx = firmware.running([HELLO])
    assert [(f.tstates, f.synced) for f in zx.frames(3)] == [(firmware.FRAME_TSTATES, True)] * 3
    zx.run_until(pc=0x38)
    before = zx.tstates
    zx.run_until(pc=0x38)
    assert zx.tstates - before == firmware.LINE_TSTATES == 208


def test_characters_come_from_the_rom_by_line_and_bit_7_inverts():
    zx = firmware.running([bytes([5, 0x85]), *[b""] * 22, bytes(range(32))])
    is_black = next(zx.frames(1)).image == BLACK
    top, left = np.argwhere(is_black)[0]
    glyph = np.unpackbits(np.frombuffer(firmware.FONT, np.uint8)).reshape(64, 8, 8).astype(bool)
    np.testing.assert_array_equal(is_black[top:, left:][:8, :16], np.hstack([glyph[5], ~glyph[5]]))
    np.testing.assert_array_equal(is_black[top + 184 :, left:][:8, :256], np.hstack(glyph[:32]))


def test_text_is_read_from_the_picture():
    zx = firmware.running([b"", HELLO + b"\0" + bytes(code | 0x80 for code in HELLO)])
    assert zx.screen.text().split("\n")[1] == "HELLO HELLO".ljust(32)


def test_i_may_point_at_a_mirror_of_the_rom():
    zx = firmware.running([HELLO])
    zx.cpu.i |= 0x80
    zx.run(frames=2)
    assert zx.screen.text().split() == ["HELLO"]


def test_the_set_runs_on_without_sync_and_jumps_when_it_returns():
    zx = firmware.running([HELLO])
    displaying = zx.cpu.pc, zx.cpu.af, zx.cpu.bc
    start(zx, "IN A,($FE) | loop: JR {loop}", 0x7000)
    *_, last = zx.frames(3)
    assert (last.tstates, last.synced, last.image.any()) == (340 * 207, False, False)
    assert zx.screen.text().isspace()

    zx.run(tstates=10_000)
    start(zx, f"OUT ($FF),A | JP {displaying[0]}", 0x7000, af=displaying[1], bc=displaying[2])
    _, jumped, settled = zx.frames(3)
    tops = [
        np.flatnonzero((frame.image[30:] == BLACK).any(axis=1))[0] for frame in (jumped, settled)
    ]
    assert (jumped.synced, settled.synced) == (False, True)
    assert tops[0] > tops[1] + 8


@pytest.mark.parametrize("model", ["zx80", "zx81"])
@pytest.mark.parametrize(("hz", "bit"), [(50, 0x40), (60, 0)])
def test_keys_and_the_television_standard(model, hz, bit):
    zx = blank(model, refresh_hz=hz)
    zx.key_down("SHIFT", "X", ".")
    assert read_port(zx, 0xFEFE) & 0xDF == bit | 0b11010
    assert read_port(zx, 0x7FFE) & 0xDF == bit | 0b11101


@pytest.mark.parametrize("ram_k", [1, 2, 4, 8, 16])
def test_ram_repeats(ram_k):
    zx = blank("zx80", ram=ram_k)
    zx.memory[0x4005] = 0x99
    found = [address for address, byte in enumerate(zx.memory) if byte == 0x99]
    assert found == [
        half + 5 + step for half in (0x4000, 0xC000) for step in range(0, 0x4000, ram_k * 1024)
    ]


def test_the_zx80_rom_repeats_except_where_a12_is_set():
    zx = blank("zx80", b"\x12")
    assert list(zx.memory[::0x1000]) == [0x12, 0x40, 0x12, 0x40, 0, 0, 0, 0] * 2


def test_only_m1_above_32k_with_bit_6_clear_is_forced_to_nop():
    zx = blank("zx80")
    for address, code, a in ((0x5000, "INC A", 1), (0xD000, "INC A", 0), (0xD000, "ADD A,1", 1)):
        execute(zx, code, address, a=0)
        assert zx.cpu.a == a


@pytest.mark.parametrize(("r", "is_taken"), [(0x3F, True), (0x40, False), (0x7F, False), (0, True)])
def test_int_is_a6_of_the_refresh_address_before_its_increment(r, is_taken):
    zx = blank("zx80")
    execute(zx, "NOP", 0x5000, r=r, im=1, sp=0x7000)
    zx.cpu.iff1 = 1
    assert zx.step() == (13 if is_taken else 4)


def counting_nmis():
    return blank("zx81", bytes(0x66) + assemble("INC DE | RET"))


def test_the_nmi_generator_gives_one_every_207_tstates():
    zx = counting_nmis()
    start(zx, "OUT ($FE),A | loop: HALT | JR {loop}", 0x5000, sp=0x7000)
    times = []
    for _ in range(9):
        zx.run_until(pc=0x66)
        times.append(zx.tstates)
    assert set(np.diff(times[1:])) == {207}  # WAIT aligns them, though HALT counts in fours
    zx.step()
    write_port(zx, 0xFD, 0)
    start(zx, "HALT", 0x5000, de=0)
    zx.run(frames=2)
    assert zx.cpu.de == 0


def test_wait_costs_a_running_cpu_most_of_each_pulse():
    zx = counting_nmis()
    start(zx, "OUT ($FE),A | loop: INC HL | JP {loop}", 0x5000, sp=0x7000, hl=0, de=0)
    zx.run(tstates=1000 * 207)
    lost_per_line = 207 - 16 * zx.cpu.hl / zx.cpu.de - (11 + 6 + 10)
    assert 11 < lost_per_line < 16


def test_with_i_in_ram_the_pixels_come_from_the_refresh_address():
    zx = firmware.running([bytes(32)], "zx81")
    zx.memory[0x605F:0x607F] = b"\xf0" * 32  # R is 5F at the first character
    zx.cpu.i = 0x60
    *_, frame = zx.frames(2)
    is_black = frame.image == BLACK
    top, left = np.argwhere(is_black)[0]
    assert (np.packbits(is_black[top : top + 8, left : left + 256]) == 0xF0).all()
    assert is_black[:240].sum() == 8 * 32 * 4
