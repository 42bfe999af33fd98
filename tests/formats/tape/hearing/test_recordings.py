"""WAV and CSW files, clean and as a cassette deck leaves them."""

import io
import struct
import wave

import numpy as np
import pytest

from tests.formats import samples
from tests.formats.samples import opened, rom_data, sound_of, wav
from tests.outside import media
from zxemu.errors import FormatError, ZxWarning
from zxemu.formats.reading import read
from zxemu.formats.tape.cassette import Position
from zxemu.formats.tape.contents import programs
from zxemu.formats.tape.playing.playback import next_rom_block
from zxemu.formats.writing import encode

BLOCKS = samples.saved(3, b"code", bytes(range(256)) + b"\xff" * 80, 32768, 0)
TAP = samples.tap(*BLOCKS)


def worn(sound, rate_hz):
    """Dull, without its lowest tones, and with hum and hiss."""

    def smoothed(seconds):
        width = max(1, round(seconds * rate_hz))
        return np.convolve(sound, np.ones(width) / width, "same")

    hum = 0.05 * np.sin(np.arange(len(sound)) * 2 * np.pi * 50 / rate_hz)
    hiss = np.random.default_rng(1).normal(0, 0.02, len(sound))
    return (smoothed(0.0001) - smoothed(0.005) + hum + hiss) * 0.4


@pytest.mark.parametrize("rate_hz", [8000, 11025, 22050, 44100, 48000, 96000])
def test_every_common_rate(rate_hz):
    assert rom_data(opened(wav(sound_of(TAP, rate_hz) * 0.9, rate_hz))) == BLOCKS


@pytest.mark.parametrize("coding", ["u1", "<i2", "24", "<i4", "<f4", "<f8"])
def test_every_common_depth_in_stereo_with_one_dead_channel(coding):
    sound = sound_of(TAP, 22050) * 0.9
    assert rom_data(opened(wav(np.stack([0 * sound, sound], 1), 22050, coding))) == BLOCKS


FLAWS = {
    "inverted": lambda sound: -0.9 * sound,
    "quiet": lambda sound: 0.002 * sound,
    "offset": lambda sound: 0.6 + 0.05 * sound,
    "out of phase": lambda sound: np.stack([sound, -sound], 1) * 0.9,
    "worn": lambda sound: worn(sound, 44100),
    "worn and inverted": lambda sound: -worn(sound, 44100),
    "a click": lambda sound: np.concatenate([[0, 1, -1], np.zeros(44100), sound * 0.03]),
}


@pytest.mark.parametrize("flaw", FLAWS)
@pytest.mark.parametrize(
    "source", [TAP, samples.zx80_image(), samples.zx81_image()], ids=["48k", "zx80", "zx81"]
)
def test_flawed_recordings_are_read(flaw, source):
    tape = opened(wav(FLAWS[flaw](sound_of(source, 44100)), 44100))
    assert rom_data(tape) == rom_data(opened(source))
    assert next_rom_block(tape, Position())[0].data == rom_data(tape)[0]


@pytest.mark.parametrize("sign", [1, -1])
def test_zx80_silence_is_low_whichever_way_up_it_was_recorded(sign):
    tape = opened(wav(sign * worn(sound_of(samples.zx80_image(), 44100), 44100), 44100))
    assert {level for tstates, level in samples.heard(tape) if tstates > 3500} == {0}


@pytest.mark.parametrize("speed", [0.9, 1.1])
def test_a_deck_may_run_slow_or_fast(speed):
    assert rom_data(opened(wav(sound_of(TAP, 44100, speed) * 0.9, 44100))) == BLOCKS


@pytest.mark.parametrize("silence", [0, 4410])
def test_the_last_pulse_is_ended_when_the_sound_just_stops(silence):
    sound = sound_of(samples.tzx(samples.standard(b"\xff\xff", 0)), 44100)[:-44]
    tape = opened(wav(np.append(sound, np.zeros(silence)), 44100))
    played = samples.waveform(tape)
    assert rom_data(tape) == [b"\xff\xff"]
    assert [round(tstates / 1710) for tstates, _ in played[3225:3257]] == [1] * 32
    assert len(played) > 3257


def test_a_turbo_block_stays_as_pulses_even_with_no_pause_before_it():
    fast = samples.turbo(bytes(range(50)), pilot=(1700, 2000))
    source = samples.tzx(*(samples.standard(data, 0) for data in BLOCKS), fast)
    tape = samples.converted(opened(source), "wav")
    assert rom_data(tape) == BLOCKS
    assert next_rom_block(tape, Position(block=2)) is None
    for copy in (tape, samples.converted(tape, "tzx")):
        assert np.allclose(
            samples.lengths(copy)[-2700:-1], samples.lengths(source)[-2700:-1], atol=90
        )


def test_a_bad_checksum_is_kept_for_the_rom_to_report():
    blocks = [BLOCKS[0], BLOCKS[1][:-1] + b"?"]
    assert rom_data(samples.converted(opened(samples.tap(*blocks)), "wav")) == blocks


def test_a_cut_off_recording_keeps_its_start():
    for suffix in ("wav", "csw"):
        data = encode(opened(TAP), f"x.{suffix}")
        with pytest.warns(ZxWarning, match="cut off"):
            assert rom_data(opened(data[: len(data) * 4 // 5]))[0] == BLOCKS[0]


def test_pythons_own_reader_accepts_our_wav():
    with wave.open(
        io.BytesIO(
            encode(opened(samples.tzx(samples.pause(500), samples.tone(35000, 49))), "x.wav")
        )
    ) as file:
        frames = np.frombuffer(file.readframes(file.getnframes()), np.uint8)
        assert (file.getframerate(), len(frames)) == (44100, 43659)
        assert np.count_nonzero(np.diff(frames)) == 48


def test_csw_versions_1_and_2():
    pulses = b"\x0a\0" + struct.pack("<I", 1000) + b"\x14"
    one = b"Compressed Square Wave\x1a\1\1" + struct.pack("<HBB3x", 35000, 1, 1)
    two = b"Compressed Square Wave\x1a\2\0" + struct.pack("<IIBBB16x", 35000, 3, 1, 1, 2) + b"xx"
    for header in (one, two):
        assert samples.heard(header + pulses) == [(1000, 1), (100_000, 0), (2000, 1)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (wav(np.zeros(9000), 44100), "silent"),
        (wav(np.full(9000, np.nan), 44100, "<f4"), "silent"),
        (wav(np.zeros(9), 0), "sample rate"),
        (wav(np.zeros(9), 44100).replace(b"\x10\0\0\0\1\0", b"\x10\0\0\0\x55\0"), "16-bit PCM"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "not a WAV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_useless_sound_is_refused(data, cause):
    with pytest.raises(FormatError, match=cause):
        opened(data)


def test_a_zx80_recording_from_another_emulator_is_understood():
    (found,) = programs(read(media("zx80/testzx80.wav")).content)
    assert found.model == "zx80"
    assert found.program.endswith(b"\x76")
