"""Pitches and levels are those of the Next's VHDL. One of its mixer's units is 12 in a sample."""

import random

import numpy as np
import pytest

from tests.assembling import read_port, start, write_port
from tests.blank import blank

SELECT, DATA, INFO = 0xFFFD, 0xBFFD, 0xBFF5
UNIT = 12
KHZ_PERIOD = 109
KHZ = 1_750_000 / 16 / KHZ_PERIOD


def machine(registers=None, **options):
    zx = blank("next", **{"stereo": True} | options)
    for number, value in (registers or {}).items():
        zx.nextregs[number] = value
    return zx


def set_ay(zx, registers):
    for number, value in registers.items():
        write_port(zx, SELECT, number)
        write_port(zx, DATA, value)


def play_tone(zx, voice=0, volume=15, period=KHZ_PERIOD):
    set_ay(zx, {2 * voice: period, 7: 0xFF ^ 1 << voice, 8 + voice: volume})


def listen(zx, program="HALT", frames=8):
    start(zx, program)
    zx.run(frames=2)
    return np.concatenate([frame.audio for frame in zx.frames(frames)]).astype(float)


def squares(samples, hz=KHZ):
    """The height of a square wave of this pitch on each side, in the mixer's units."""
    window = np.blackman(len(samples))
    wave = np.exp(2j * np.pi * hz * np.arange(len(samples)) / 44100) * window
    return abs(wave @ samples) / window.sum() * np.pi / UNIT


def strongest_hz(samples):
    return abs(np.fft.rfft(samples)).argmax() * 44100 / len(samples)


def about(heights):
    return pytest.approx(heights, rel=0.04, abs=0.5)


@pytest.mark.parametrize(
    ("registers", "voice", "sides"),
    [
        ({}, 0, (255, 0)),
        ({}, 1, (255, 255)),
        ({}, 2, (0, 255)),
        ({8: 0x3E}, 1, (0, 255)),
        ({8: 0x3E}, 2, (255, 255)),
        ({9: 0x20}, 0, (255, 255)),
        ({9: 0xC0}, 0, (255, 0)),
    ],
)
def test_a_voices_pitch_and_place(registers, voice, sides):
    zx = machine(registers)
    play_tone(zx, voice)
    assert squares(listen(zx)) == about(sides)


@pytest.mark.parametrize(("mode", "height", "read"), [(0, 0x35, 0xFF), (1, 0x5B, 0x0F), (3, 0, 0)])
def test_ym_mode_ay_mode_and_reset(mode, height, read):
    zx = machine({6: mode}, stereo=False)
    play_tone(zx, 1, volume=10)
    assert squares(listen(zx)) == about(height)
    set_ay(zx, {1: 0xFF})
    assert read_port(zx, SELECT) == read


def test_three_chips_have_their_own_registers_and_sides():
    zx = machine()
    for choice, period in ((0xFF, 109), (0xDE, 70), (0xBD, 50)):
        write_port(zx, SELECT, choice)
        play_tone(zx, 1, period=period)
        assert read_port(zx, INFO) == (choice & 3) << 6 | 9
    assert zx.ay.registers[2] == 109
    samples = listen(zx)
    for period, sides in ((109, (255, 255)), (70, (255, 0)), (50, (0, 255))):
        assert squares(samples, 109_375 / period) == about(sides)
    zx.nextregs[8] = 0x1C  # without Turbosound, the last choice stays and is heard alone
    write_port(zx, SELECT, 0xFF)
    assert read_port(zx, INFO) >> 6 == 1
    assert squares(listen(zx)) == about((0, 0))


@pytest.mark.parametrize(("shape", "ramps"), [(8, 1), (10, 2), (12, 1), (14, 2)])
def test_an_envelopes_pitch(shape, ramps):
    zx = machine(stereo=False)
    set_ay(zx, {9: 16, 11: 10, 13: shape})
    assert strongest_hz(listen(zx)) == pytest.approx(1_750_000 / 256 / 10 / ramps, abs=7)


@pytest.mark.parametrize(("shape", "height"), [(0, 0), (4, 0), (11, 255), (13, 255), (15, 0)])
def test_where_an_envelope_ends(shape, height):
    zx = machine()
    play_tone(zx, volume=16)
    set_ay(zx, {11: 10, 13: shape})
    assert squares(listen(zx))[0] == about(height)


def test_noise_has_no_pitch():
    zx = machine(stereo=False)
    set_ay(zx, {6: 8, 7: 0xEF, 9: 15})
    samples = listen(zx)
    power = abs(np.fft.rfft(samples)) ** 2
    assert samples.std() == pytest.approx(255 * UNIT / 2, rel=0.12)
    assert power.max() < power.sum() / 50


def toggling(instruction, bits, tstates):
    """A program that flips bits of A, and its pitch."""
    program = f"LD A,0 | again: {instruction} | XOR {bits} | LD B,100 | wait: DJNZ {{wait}}"
    return program + " | JP {again}", 3_500_000 / 2 / (tstates + 7 + 7 + 1295 + 10)


@pytest.mark.parametrize(
    ("port", "enables", "sides"),
    [
        *[(port, 0x02, (1, 0)) for port in (0x1F, 0x0F)],
        *[(port, 0x02, (0, 1)) for port in (0x4F, 0x5F)],
        (0xF3, 0x04, (1, 0)),
        (0xFB, 0x24, (0, 1)),
        (0xFB, 0x20, (1, 1)),
        (0x3F, 0x08, (1, 0)),
        (0x4F, 0x10, (0, 1)),
        (0xB3, 0x40, (1, 1)),
        (0xDF, 0x80, (1, 1)),
        (0xDF, 0x7F, (0, 0)),
    ],
)
def test_the_dacs_ports(port, enables, sides):
    program, hz = toggling(f"OUT ({port}),A", 100, 11)
    assert squares(listen(machine({0x84: enables}), program), hz) == about(np.multiply(sides, 400))


@pytest.mark.parametrize(
    ("number", "settings", "sides"),
    [(0x2C, 8, (400, 0)), (0x2D, 8, (400, 400)), (0x2E, 8, (0, 400)), (0x2D, 0, (0, 0))],
)
def test_the_dacs_registers(number, settings, sides):
    program, hz = toggling(f"DEFB $ED,$92,{number}", 100, 17)
    assert squares(listen(machine({8: settings}), program), hz) == about(sides)


@pytest.mark.parametrize(("bit", "settings", "height"), [(16, 0, 512), (8, 0, 128), (16, 0x40, 0)])
def test_the_beeper(bit, settings, height):
    program, hz = toggling("OUT (254),A", bit, 11)
    assert squares(listen(machine({6: settings}), program), hz) == about((height, height))


def test_a_flood_of_samples_is_heard_to_the_frames_end():
    zx = machine({7: 3}, stereo=False)
    samples = listen(zx, "again: INC A | OUT ($DF),A | JR {again}", frames=1)
    assert samples[-100:].std() == pytest.approx(samples[:100].std(), rel=0.2)
    assert samples.std() > 1000


def test_a_tone_above_hearing_leaves_no_alias():
    zx = machine()
    play_tone(zx, period=3)
    assert abs(listen(zx)).max() < 255 * UNIT / 200


@pytest.mark.parametrize("rate", [8000, 44100, 192_000])
@pytest.mark.parametrize("refresh_hz", [50, 60])
def test_samples_keep_time_and_silence_is_zero(rate, refresh_hz):
    zx = machine({5: 4 * (refresh_hz == 60)}, sample_rate=rate)
    start(zx, "HALT")
    ticks = count = 0
    for frame in zx.frames(6):
        ticks, count = ticks + frame.tstates, count + len(frame.audio)
        assert count == ticks * rate // 28_000_000
        assert not frame.audio.any()
    assert 28_000_000 / frame.tstates == pytest.approx(refresh_hz, abs=2)


def random_writes(seed):
    choose = random.Random(seed)
    lines = []
    for _ in range(150):
        port = choose.choice([0x1F, 0xFB, 0xFE, 0x133B, 0x143B, 0x163B, SELECT, SELECT])
        number = choose.choice([5, 6, 8, 9, 0x28, 0x29, 0x2B, 0x2C, 0x2D])
        writes = [(SELECT, choose.randrange(17)), (DATA, choose.randrange(256))] * 2
        writes += [(port, choose.randrange(256))]
        writes += [(0x243B, number), (0x253B, choose.randrange(256))] * (choose.random() < 0.2)
        lines += [f"LD BC,{port} | LD A,{value} | OUT (C),A" for port, value in writes]
    return "again: " + " | ".join(lines) + " | JP {again}"


@pytest.mark.parametrize("seed", range(4))
def test_copies_sound_the_same_whichever_frames_were_heard(seed, tmp_path):
    zx = machine({7: seed})
    start(zx, random_writes(seed))
    unheard = zx.fork()
    expected = [frame.audio for frame in zx.frames(6)][3:]
    unheard.run(frames=3)
    unheard.run(tstates=100_000)
    unheard.save(tmp_path / "a.zxstate")
    loaded = machine()
    loaded.load(tmp_path / "a.zxstate")
    assert np.concatenate(expected).any()
    for copy in (unheard.fork(), loaded, unheard):
        for frame, samples in zip(copy.frames(3), expected, strict=True):
            assert np.array_equal(frame.audio, samples)


def test_a_reset_brings_silence():
    zx = machine()
    play_tone(zx)
    zx.reset()
    assert zx.ay.registers == bytes(7) + b"\xff" + bytes(8)
    assert not listen(zx).any()


def test_the_dma_plays_samples():
    """A prescaler of 50 gives about 875 kHz / 50, and the wave has 20 samples."""
    zx = machine({7: 3, 0x82: 0xFF}, stereo=False)
    zx.memory[0x9000:0x9014] = bytes([100] * 10 + [200] * 10)
    for value in bytes.fromhex("83 7D 0090 1400 54 02 68 22 32 CD DF00 A2 CF 87"):
        write_port(zx, 0x6B, value)
    samples = listen(zx)
    assert strongest_hz(samples) == pytest.approx(875, rel=0.02)
    assert samples.std() == about(400 * UNIT / 2)


def test_the_copper_plays_samples():
    """One pulse in each frame, of 100 lines."""
    zx = machine(stereo=False)
    for value in bytes.fromhex("800A 2DC0 806E 2D80 FFFF"):
        zx.nextregs[0x60] = value
    zx.nextregs[0x62] = 0xC0
    slopes = np.diff(listen(zx, frames=1))
    assert slopes.argmin() - slopes.argmax() == pytest.approx(100 * 228 * 44100 / 3_500_000, abs=1)
