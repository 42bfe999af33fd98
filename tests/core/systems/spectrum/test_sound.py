"""The beeper and the AY, measured from their samples."""

import numpy as np
import pytest

from tests.assembling import read_port, start, write_port
from tests.blank import blank

AY_PORTS = {"128k": (0xFFFD, 0xBFFD), "plus3": (0xFFFD, 0xBFFD), "ts2068": (0xF5, 0xF6)}
AY_HZ = {"128k": 1_773_450, "plus3": 1_773_450, "ts2068": 1_764_000}
LEVELS = [0, 0x385, 0x53D, 0x770, 0xAD7, 0xFD5, 0x15B0, 0x230C, 0x2B4C, 0x43C1, 0x5A4B, 0x732F]
LEVELS += [0x9204, 0xAFF1, 0xD921, 0xFFFF]
UP, DOWN, LOW, HIGH = list(range(16)), list(range(15, -1, -1)), [0] * 16, [15] * 16
SHAPES = [DOWN + LOW + LOW] * 4 + [UP + LOW + LOW] * 4  # from the data sheet
SHAPES += [DOWN * 3, DOWN + LOW + LOW, DOWN + UP + DOWN, DOWN + HIGH + HIGH]
SHAPES += [UP * 3, UP + HIGH + HIGH, UP + DOWN + UP, UP + LOW + LOW]


def listen(zx, frames):
    return np.concatenate([frame.audio for frame in zx.frames(frames)]).astype(float)


def spectrum_of(samples, rate=44_100):
    """Frequencies, and their amplitudes in dB below the loudest."""
    amplitudes = np.abs(np.fft.rfft(samples * np.blackman(len(samples)))) + 1e-9
    return np.fft.rfftfreq(len(samples), 1 / rate), 20 * np.log10(amplitudes / amplitudes.max())


def beeping(nops, **options):
    """A square wave with 28 T plus the NOPs in each half, on a model with no I/O contention."""
    zx = blank("plus2a", **options)
    start(zx, "loop: XOR 16 | OUT ($FE),A |" + "NOP |" * nops + "JP {loop}", a=0)
    zx.run(frames=2)
    return zx, zx.clock_hz / (2 * (28 + 4 * nops))


def playing(model, registers, **options):
    zx = blank(model, **options)
    select, write = AY_PORTS[model]
    for number, value in registers.items():
        write_port(zx, select, number)
        write_port(zx, write, value)
    start(zx, "HALT")
    return zx


@pytest.mark.parametrize("rate", [8000, 22_050, 44_100, 48_000, 192_000])
def test_pitch_and_sample_count_at_any_rate(rate):
    zx, pitch_hz = beeping(400, sample_rate=rate)
    samples = listen(zx, 100)
    assert abs(len(samples) - 100 * 70908 * rate / zx.clock_hz) < 1
    frequencies, levels = spectrum_of(samples, rate)
    assert frequencies[levels.argmax()] == pytest.approx(pitch_hz, abs=1)


@pytest.mark.parametrize("nops", [25, 60, 137, 400])
def test_aliases_are_below_60_db(nops):
    zx, pitch_hz = beeping(nops)
    frequencies, levels = spectrum_of(listen(zx, 50))
    from_harmonic_hz = np.abs((frequencies + pitch_hz / 2) % pitch_hz - pitch_hz / 2)
    assert levels[(from_harmonic_hz > 20) & (frequencies < 20_000)].max() < -60


def test_silence_is_zero_and_a_held_level_dies_away():
    zx = blank("48k")
    start(zx, "HALT")
    assert not listen(zx, 2).any()
    write_port(zx, 0xFE, 0x10)
    start(zx, "HALT")
    assert listen(zx, 2).max() > 5000
    assert not listen(zx, 2).any()


@pytest.mark.parametrize("model", AY_PORTS)
@pytest.mark.parametrize(("channel", "period"), [(0, 252), (1, 0x123), (2, 20)])
def test_ay_pitch(model, channel, period):
    tone = {2 * channel: period & 0xFF, 2 * channel + 1: period >> 8}
    zx = playing(model, {**tone, 7: 0x3F ^ 1 << channel, 8 + channel: 15})
    frequencies, levels = spectrum_of(listen(zx, 100))
    assert frequencies[levels.argmax()] == pytest.approx(AY_HZ[model] / 16 / period, abs=1)


def loudness(level):
    return listen(playing("128k", {0: 50, 7: 0x3E, 8: level}), 4)[1000:].std()


def test_ay_levels_are_logarithmic():
    measured = [loudness(level) / loudness(15) * 0xFFFF for level in range(16)]
    assert measured == pytest.approx(LEVELS, rel=0.02)


@pytest.mark.parametrize("shape", range(16))
def test_ay_envelope_shapes(shape):
    period = 0x1000
    zx = playing("128k", {0: 50, 7: 0x3E, 8: 16, 11: 0, 12: period >> 8, 13: shape})
    samples, step_samples = listen(zx, 90), 16 * period / AY_HZ["128k"] * 44_100
    ends = (round((step + 1) * step_samples) for step in range(48))
    heard = np.array([samples[end - 800 : end - 20].std() for end in ends]) / loudness(15) * 0xFFFF
    assert [np.abs(np.array(LEVELS) - level).argmin() for level in heard] == SHAPES[shape]


def test_ay_noise_is_broad_with_a_null_at_its_clock():
    zx = playing("128k", {6: 31, 7: 0x37, 8: 15})
    frequencies, levels = spectrum_of(listen(zx, 200))
    clock_hz = AY_HZ["128k"] / 16 / 31

    def near(hz):
        return levels[np.abs(frequencies - hz) < 50].mean()

    assert abs(near(300) - near(900)) < 3
    assert near(clock_hz) < near(300) - 25


def test_stereo_puts_a_left_b_between_and_c_right():
    balances = []
    for channel in range(3):
        zx = playing("128k", {2 * channel: 99, 7: 0x38, 8 + channel: 15}, stereo=True)
        left, right = listen(zx, 5).std(axis=0)
        balances.append(np.sign(left - right))
    assert balances == [1, 0, -1]


def test_unused_register_bits_read_as_zero():
    zx, seen = playing("128k", dict.fromkeys(range(14), 0xFF)), []
    for number in range(14):
        write_port(zx, 0xFFFD, number)
        seen.append(read_port(zx, 0xFFFD))
    assert bytes(seen) == bytes.fromhex("FF0F FF0F FF0F 1F FF 1F1F1F FFFF 0F")


def test_the_ts2068_cannot_read_its_ay_through_the_address_port():
    """Its Technical Manual's port map has F5 as write-only."""
    zx = playing("ts2068", {0: 0x5A})
    write_port(zx, 0xF5, 0)
    assert [read_port(zx, 0xF5), read_port(zx, 0xF6)] == [0xFF, 0x5A]


@pytest.mark.parametrize("model", AY_PORTS)
@pytest.mark.parametrize("address", [0x10, 0x20, 0x40, 0x80, 0xF0])
def test_an_address_above_15_deselects_the_ay(model, address):
    zx = playing(model, {0: 0x5A})
    address_port, data_port = AY_PORTS[model]
    read_from = data_port if model == "ts2068" else address_port
    write_port(zx, address_port, address)
    write_port(zx, data_port, 0x11)
    assert read_port(zx, read_from, at=0) == 0xFF
    write_port(zx, address_port, 0)
    assert read_port(zx, read_from, at=0) == 0x5A


@pytest.mark.parametrize("suffix", ["z80", "szx", "zxstate"])
def test_a_deselected_ay_stays_so_in_a_snapshot(suffix, tmp_path):
    zx = playing("128k", {0: 0x5A})
    write_port(zx, 0xFFFD, 0x10)
    zx.save(tmp_path / f"saved.{suffix}")
    write_port(zx, 0xFFFD, 0)
    zx.load(tmp_path / f"saved.{suffix}")
    assert read_port(zx, 0xFFFD, at=0) == 0xFF
