"""Big RAM packs and add-ons, under our own firmware. Addresses are those of their manuals."""

import numpy as np
import pytest

import zxemu
from tests.assembling import execute, read_port, start, write_port
from tests.blank import blank
from tests.core.systems.zx8x import firmware

ADDONS = ["chr128", "chroma", "lowram", "qs-chars", "zonx"]
ROWS, OTHER_ROWS = bytes(range(0x81, 0x89)), bytes(range(0x11, 0x19))
INVERSE_ROWS, OTHER_INVERSE_ROWS = (bytes(row ^ 0xFF for row in r) for r in (ROWS, OTHER_ROWS))
CHROMA_PORT = 0x7FEF


def showing(codes, **options):
    """A ZX80, and a function that gives the pixels of its next frame's first two cells."""
    zx = firmware.running([bytes(codes)], **options)
    top, left = np.argwhere(next(zx.frames(1)).image == 0)[0]
    return zx, lambda: list(zx.frames(3))[-1].image[top : top + 8, left : left + 16]


def glyphs(is_ink):
    return [bytes(column) for column in np.packbits(is_ink, axis=1).T]


def out_between_frames(zx, port, value):
    zx.run_until(pc=0x11)  # where the firmware starts VSYNC
    registers = {name: getattr(zx.cpu, name) for name in ("pc", "af", "bc", "de", "hl")}
    execute(zx, "OUT (C),A", 0x7000, bc=port, a=value)
    for name, held in registers.items():
        setattr(zx.cpu, name, held)


@pytest.mark.parametrize(
    ("options", "address", "seen_at"),
    [
        ({"ram": 32}, 0x4005, [0x4005, 0xC005]),
        ({"ram": 32}, 0xA005, [0xA005]),
        ({"ram": 48}, 0x4005, [0x4005]),
        ({"ram": 48}, 0xFFFF, [0xFFFF]),
        ({"ram": 48}, 0x2005, []),
        ({"addons": "lowram"}, 0x2005, [0x2005, 0xA005]),
        ({"addons": "lowram", "ram": 32}, 0x2005, [0x2005]),
        ({"addons": "chr128"}, 0x3FFF, [0x3FFF, 0xBFFF]),
        ({"addons": "qs-chars"}, 0x87FF, [0x87FF]),
        ({"addons": "qs-chars"}, 0x8800, []),
        ({"addons": "chroma"}, 0xC005, [0xC005]),
    ],
)
def test_where_ram_is_and_that_a_state_keeps_it(options, address, seen_at, tmp_path):
    zx = blank("zx81", **options)
    execute(zx, "LD (HL),$99", 0x5000, hl=address)
    zx.memory[0x5001] = 0
    zx.save(tmp_path / "a.zxstate")
    twin = blank("zx81")
    twin.load(tmp_path / "a.zxstate")
    for each in (zx, twin, zx.fork()):
        assert [at for at, byte in enumerate(each.memory) if byte == 0x99] == seen_at
        assert len(each.banks[0]) == options.get("ram", 16) * 1024


@pytest.mark.parametrize("ram_k", [32, 48])
def test_m1not_lets_code_run_below_48k(ram_k):
    zx = blank("zx81", ram=ram_k)
    execute(zx, "INC A", 0xBFF0, a=0)
    assert zx.cpu.a == 1


def test_a_display_file_may_still_lie_above_32k():
    zx = firmware.running([bytes([5, 0x85])], "zx81", ram=32)
    usual = next(zx.frames(1)).image
    zx.memory[0x9000:0x9003], zx.memory[0x4200] = zx.memory[0x4200:0x4203], firmware.HALT
    zx.memory[0x4038:0x4040] = [0x90] * 8
    np.testing.assert_array_equal(list(zx.frames(3))[-1].image, usual)


def test_above_48k_an_opcode_comes_from_the_echo_and_its_operand_does_not():
    zx = blank("zx81", ram=48)
    zx.memory[0x5000:0x5002] = b"\xc6\x01"  # ADD A,1
    execute(zx, "SUB 7", 0xD000, a=0)
    assert zx.cpu.a == 7


@pytest.mark.parametrize(
    ("addon", "i", "table", "inverse"),
    [
        ("lowram", 0x30, 0x3000, INVERSE_ROWS),
        ("lowram", 0x31, 0x3000, INVERSE_ROWS),
        ("chr128", 0x30, 0x3000, INVERSE_ROWS),
        ("chr128", 0x31, 0x3000, OTHER_INVERSE_ROWS),
        ("qs-chars", 0x1E, 33792, OTHER_INVERSE_ROWS),
    ],
)
def test_user_characters(addon, i, table, inverse):
    zx, cells = showing([5, 0x85], addons=addon)
    zx.memory[table + 40 : table + 48], zx.memory[table + 552 : table + 560] = ROWS, OTHER_ROWS
    zx.cpu.i = i
    assert glyphs(cells() == 0) == [ROWS, inverse]


@pytest.mark.parametrize(
    ("options", "i", "black_pixels"),
    [({"addons": "lowram"}, 0x20, 3), ({"ram": 32}, 0x90, 3), ({"addons": "chr128"}, 0x20, 0)],
)
def test_wrx_with_interrupts_off(options, i, black_pixels):
    zx = blank("zx81", **options)
    zx.memory[i << 8 | 0x50] = 0b10101
    zx.memory[0x5000:0x5002] = b"\x00\x76"
    start(zx, "loop: JR {loop}", 0x6000)
    zx.run(tstates=100 * 207 + 100)
    zx.cpu.pc, zx.cpu.i, zx.cpu.r = 0xD000, i, 0x50
    assert (next(zx.frames(1)).image[20:200] == 0).sum() == black_pixels


@pytest.mark.parametrize("is_by_attribute", [False, True])
def test_chroma_colours(is_by_attribute):
    zx, cells = showing([5, 0x85], addons="chroma")
    is_ink = cells() == 0
    zx.memory[0xC200:0xC202] = [0x62, 0x0C]
    zx.memory[0xC028:0xC030], zx.memory[0xC228:0xC230] = range(0x70, 0x78), [0x9A] * 8
    out_between_frames(zx, CHROMA_PORT, 0x23 | is_by_attribute << 4)
    inks, papers = ((2, 12), (6, 0)) if is_by_attribute else ((np.c_[:8], 10), (7, 9))
    expected = [np.where(is_ink[:, 8 * n :][:, :8], inks[n], papers[n]) for n in range(2)]
    np.testing.assert_array_equal(cells(), np.hstack(expected))
    assert next(zx.frames(1)).image[20, 100] == 3

    out_between_frames(zx, CHROMA_PORT, 0x13)
    np.testing.assert_array_equal(cells(), np.where(is_ink, 0, 15))


def test_coloured_text_is_read_and_a_state_keeps_its_colours(tmp_path):
    zx = firmware.running([bytes([0x2D, 0x2E])], addons=ADDONS)
    zx.memory[0xC000:0xC400] = [0x06] * 0x400
    out_between_frames(zx, CHROMA_PORT, 0x21)
    zx.run(frames=3)
    assert zx.screen.text().split() == ["HI"]
    zx.save(tmp_path / "a.zxstate")
    twin = firmware.running([])
    twin.load(tmp_path / "a.zxstate")
    assert list(twin.addons) == ADDONS
    assert set(list(twin.frames(2))[-1].image.ravel()) == {0, 1, 6}


def test_chroma_says_that_it_is_there():
    assert read_port(blank("zx81"), CHROMA_PORT) & 0x20
    assert not read_port(blank("zx81", addons="chroma"), CHROMA_PORT) & 0x20


@pytest.mark.parametrize("ports", [(0xCF, 0x0F), (0xDF, 0x1F)])
@pytest.mark.parametrize("options", [{}, {"stereo": True, "sample_rate": 192_000}])
def test_the_zon_x_runs_at_half_the_cpus_clock(ports, options):
    def heard(addons):
        zx = blank("zx81", addons=addons, **options)
        for register, value in ((0, 250), (7, 0b111110), (8, 15)):
            write_port(zx, ports[0], register)
            write_port(zx, ports[1], value)
        zx.cpu.halted = True
        return np.concatenate([frame.audio for frame in zx.frames(50)][2:]), zx.sample_rate

    (samples, rate), (silence, _) = heard("zonx"), heard([])
    assert silence.shape == samples.shape
    assert not silence.any()
    left = samples.reshape(len(samples), -1)[:, 0]
    pitch_hz = np.abs(np.fft.rfft(left)).argmax() * rate / len(left)
    assert pitch_hz == pytest.approx(1_625_000 / 16 / 250, abs=1)
    assert samples.ndim == 1 or left.std() > 4 * samples[:, 1].std() > 0


def test_a_spectrum_takes_none_of_them():
    with pytest.raises(zxemu.UsageError, match="no add-on"):
        blank("48k", addons="zonx")
