"""What each kind of block sounds like, against the specifications and other programs."""

import json
import pickle
import struct
import subprocess
import zlib
from itertools import islice, pairwise

import pytest

from tests.formats import samples
from tests.formats.samples import (
    heard,
    jump,
    lengths,
    loop,
    opened,
    pause,
    pzx,
    sized,
    standard,
    tone,
    turbo,
    tzx,
    waveform,
    windows,
    words,
)
from tests.outside import media, program, vectors
from zxemu.errors import FormatError
from zxemu.formats.reading import read
from zxemu.formats.tape.cassette import Position
from zxemu.formats.tape.contents import DataBlock, Tape, Zx8xBlock
from zxemu.formats.tape.playing.playback import next_pulses, next_rom_block, progress
from zxemu.formats.writing import encode

LAST_EDGE = 3500  # the millisecond that ends a tape's last pulse


def test_a_standard_block_has_the_roms_timing():
    header, data = (lengths(tzx(standard(bytes([flag, flag])))) for flag in (0x00, 0x80))
    assert header == [2168] * 8063 + [667, 735] + [855] * 32 + [3500, 999 * 3500]
    assert data[:-2] == [2168] * 3223 + [667, 735] + ([1710] * 2 + [855] * 14) * 2


def test_a_turbo_block_plays_only_the_used_bits_of_its_last_byte():
    expected = [1000] * 5 + [300, 400] + [600, 600, 500, 500, 600, 600, LAST_EDGE]
    assert lengths(tzx(turbo(b"\xbf", last_bits=3))) == expected


def test_a_pause_ends_the_last_pulse_and_then_holds_low():
    assert heard(tzx(tone(100), pause(3))) == [(100, 0), (3500, 1), (7000, 0)]
    assert heard(tzx(tone(100, 2), pause(3))) == [(100, 0), (100, 1), (10500, 0)]


def test_generalized_symbols_choose_their_levels():
    pilot = [(100, 0), (100, 1), (100, 0), (10, 1), (20, 0)]
    data = [(50, 1), (51, 1), (53, 1), (53, 1), (52, 0)]
    assert heard(tzx(samples.generalized())) == [*pilot, *data, (LAST_EDGE, 1)]


def test_a_csw_block_keeps_the_fraction_of_a_tstate():
    body = words(0) + b"\x44\xac\0\2" + struct.pack("<I", 4410) + zlib.compress(b"\x0a" * 4410)
    played = lengths(tzx(sized(b"\x18", body)), limit=100)
    assert set(played) == {793, 794}
    assert sum(played) == 3_500_000


def test_loops_calls_and_jumps_steer_the_tape():
    call = b"\x26" + struct.pack("<Hhh", 2, 5, 3)
    routines = [tone(30), b"\x27", tone(40), b"\x27"]
    tape = tzx(loop(3, tone(10)), call, tone(20), jump(5), *routines, tone(50))
    assert lengths(tape) == [10, 10, 10, 40, 30, 20, 50, LAST_EDGE]


@pytest.mark.parametrize(("is_48k", "stops"), [(True, [1, 3]), (False, [3])])
def test_stop_blocks_stop_the_deck_after_a_last_edge(is_48k, stops):
    tape = tzx(tone(10), sized(b"\x2a", b""), tone(20), pause(0), tone(30))
    played = list(windows(tape, is_48k=is_48k))
    assert [window.block for window in played if window.stop] == stops
    assert lengths(tape, is_48k=is_48k)[-4:] == [20, LAST_EDGE, 30, LAST_EDGE]


def test_a_tape_may_stop_and_wind_itself_back():
    played = islice(windows(tzx(tone(10, 2), pause(1), pause(0), jump(-3))), 30)
    assert sum(window.stop for window in played) == 10


def test_pzx_pulses_have_counts_long_lengths_and_zero_flips():
    pulses = words(0, 100, 0x8003, 200, 0x8000, 0x9000, 0x8001, 0x8002, 1)
    tape = pzx(sized(b"PULS", pulses), sized(b"PAUS", struct.pack("<I", 1 << 31 | 77)))
    expected = [(100, 1), (200, 0), (200, 1), (200, 0), (0x9000, 1), (0x20001, 0), (77, 1)]
    assert heard(tape)[:-1] == expected


def test_zx8x_bits_are_four_or_nine_pulses_then_silence():
    played = waveform(Tape([Zx8xBlock(b"\x40", model="zx80")]))
    assert played[0] >= (0.48 * 3_500_000, 0)
    shape = "".join("H" if level else "." if t < 1000 else " " for t, level in played)
    assert [bit.count("H") for bit in shape.split()] == [4, 9, 4, 4, 4, 4, 4, 4]
    assert {round(t / 3.5, -1) for t, level in played if level} == {150}


@pytest.mark.parametrize("limit", [1, 2, 7, 255])
def test_any_window_size_gives_the_same_sound(limit):
    tape = opened(samples.every_tzx_block())
    tape = Tape([*tape.blocks[6:], Zx8xBlock(b"ab"), DataBlock(b"x", pilot_pulses=9)])
    assert waveform(tape, limit=limit) == waveform(tape)
    assert max(len(window.durations) for window in windows(tape, limit=limit)) <= limit


def test_a_stored_position_and_a_pickled_tape_resume_exactly():
    tape = opened(samples.every_tzx_block())
    copy = pickle.loads(pickle.dumps(tape))
    played = list(windows(tape, limit=1000))
    for window, following in pairwise(played):
        position = Position.from_json(json.loads(json.dumps(window.after.to_json())))
        again = next_pulses(copy, position, limit=1000)
        assert (again.durations.tolist(), again.after) == (
            following.durations.tolist(),
            following.after,
        )


@pytest.mark.parametrize("value", [None, [], {"block": -1}, {"item": "1"}, {"part": 1 << 70}])
def test_a_damaged_position_is_refused(value):
    with pytest.raises(FormatError):
        Position.from_json(value)


def test_progress_follows_playing_time():
    tape = opened(tzx(tone(100, 1000), tone(300, 1000)))
    steps = [progress(tape, window.after) for window in windows(tape, limit=500)]
    assert [progress(tape, Position()), *steps] == [0, 0.125, 0.25, 0.625, 1, 1]


def test_the_trap_passes_silence_but_not_other_sound():
    tape = opened(
        tzx(b"\x30\1x", pause(9), pause(0), standard(b"ab"), tone(9, 99), standard(b"cd"))
    )
    block, after = next_rom_block(tape, Position())
    assert (block.data, after.block) == (b"ab", 4)
    assert next_rom_block(tape, after) is None
    assert next_rom_block(tape, Position(block=6)) is None
    assert next_rom_block(opened(tzx(turbo(b"ab"))), Position()) is None


@pytest.mark.parametrize("suffix", ["tap", "tzx", "pzx", "csw"])
def test_the_trap_takes_a_block_only_until_its_pilot_ends(suffix):
    first, second = samples.block(0xFF, bytes(200)), samples.block(0xFF, b"next")
    tape = samples.converted(opened(samples.tap(first, second)), suffix)
    taken, pulses = [], 0
    for window in windows(tape, limit=100):
        pulses += len(window.durations)
        found = next_rom_block(tape, window.after)
        taken.append((pulses, found and found[0].data))
    assert {data for pulses, data in taken if pulses < 3200} == {first}
    assert {data for pulses, data in taken if 3400 < pulses < 6400} == {None}
    assert {data for pulses, data in taken if 6500 < pulses < 9600} == {second}


NO_EDGE, LOW, HIGH = 8, 16, 32


@pytest.mark.parametrize(
    "name", ["zero-tail.pzx", "no-pilot-gdb.tzx", "raw-data-block.tzx", "trailing-pause-block.tzx"]
)
def test_libspectrums_edge_vectors(name):
    rows = json.loads(vectors("tape-edges.json").read_text())["files"][name]["tstates_count_flags"]
    expected = [(t, flags) for t, count, flags in rows for _ in range(count) if t]
    played = heard(read(media(f"formats/{name}")).content)
    if name.startswith("trailing"):  # libspectrum counts a pause's first millisecond with the rest
        played[-2:] = [(played[-2][0] + played[-1][0], 0)]
    assert [t for t, _ in played if t != LAST_EDGE] == [t for t, _ in expected]
    for (_, level), (_, flags) in zip(played, expected, strict=False):
        assert not flags & (LOW if level else HIGH)


def short_pulses(played):
    """Programs differ in how they divide a pause, so long pulses are left out."""
    return [tstates for tstates in played if 0 < tstates < 3500]


def tape2pulses(file, folder):
    subprocess.run([program("tape2pulses"), file, folder / "out"], check=True, capture_output=True)
    return [int(line.split(":")[0]) for line in (folder / "out").read_text().splitlines()]


@pytest.mark.parametrize(
    "name",
    [
        "formats/jump.tzx",
        "formats/loop2.tzx",
        "formats/standard-tap.tap",
        "spectrum/copiador-primi.tzx",
        "spectrum/rotatrix.tzx",
        "ts2068/hicols.tzx",
    ],
)
def test_real_tapes_match_tape2pulses(name, tmp_path):
    theirs = tape2pulses(media(name), tmp_path)
    assert short_pulses(lengths(read(media(name)).content)) == short_pulses(theirs)


@pytest.mark.parametrize("suffix", ["tzx", "pzx"])
def test_what_we_write_sounds_the_same_to_tape2pulses(suffix, tmp_path):
    pure = b"\x14" + words(500, 900) + b"\x05\0\0\1\0\0\x88"
    source = tzx(standard(b"\xffab"), turbo(b"xy", 9), loop(3, tone(700, 3)), pure, pause(9))
    (tmp_path / "source.tzx").write_bytes(source)
    (tmp_path / f"ours.{suffix}").write_bytes(encode(opened(source), f"x.{suffix}"))
    original, ours = (tape2pulses(tmp_path / n, tmp_path) for n in ("source.tzx", f"ours.{suffix}"))
    assert short_pulses(ours) == short_pulses(original) == short_pulses(lengths(source))
