"""The demo, against what its source's timing and tables imply."""

import numpy as np
import pytest

import zxemu
from tests.programs.playing import (
    BLACK,
    BLUE,
    CYAN,
    GREEN,
    MAGENTA,
    PAPER_LEFT,
    RED,
    WHITE,
    YELLOW,
    next_frame,
    paper,
)

LINE_TSTATES, FRAME_LINES = 224, 312
FIRST_SHOWN_LINE = 16
LOGO = np.s_[48:88, 48:208]
BRIGHT = 8
NOTE_FRAMES = 8

WARM_BAR = [int(colour) for colour in "1011212232667"]
COOL_BAR = [int(colour) for colour in "1011414454557"]
BORDER = np.array([c for bar in (WARM_BAR, COOL_BAR) for c in bar + bar[::-1] + [BLACK] * 38])
INKS = [RED, YELLOW, GREEN, CYAN, WHITE, CYAN, BLUE, MAGENTA]
LOGO_INKS = np.array([INKS[(line // 8 + (line % 8 == 6)) % 8] for line in range(64)])

# Bach's Prelude in C, in semitones from the A at 440 Hz: bars 1 to 7, then bar 3.
CHORDS = [
    (-9, -5, -2, 3, 7),
    (-9, -7, 0, 5, 8),
    (-10, -7, -2, 5, 8),
    (-9, -5, -2, 3, 7),
    (-9, -5, 0, 7, 12),
    (-9, -7, -3, 0, 5),
    (-10, -7, -2, 5, 10),
    (-10, -7, -2, 5, 8),
]
TUNE = [note for chord in CHORDS for note in (chord + chord[2:]) * 2]


def started(**options):
    """The demo, at the start of its first frame."""
    zx = zxemu.open("demo", **options)
    zx.run_until(pc=32768)
    zx.run_until(lambda: zx.cpu.halted and paper(zx.screen.pixels)[LOGO].any())
    return zx


def sway_lines(frame):
    x = frame % 128
    return 64 + x * (128 - x) // 64 * (1 if frame % 256 < 128 else -1)


@pytest.mark.parametrize("late_timing", [False, True])
def test_every_line_has_the_colours_that_its_tables_give(late_timing):
    zx = started(late_timing=late_timing)
    dots = np.unpackbits(np.frombuffer(bytes(zx.memory[0x4000:0x5800]), np.uint8))
    dots = dots.reshape(3, 8, 8, 256).swapaxes(1, 2).reshape(192, 256)[LOGO]
    assert 0.3 < dots.mean() < 0.7
    for number, frame in enumerate(zx.frames(260)):
        # The table is first read for the OUT at the end of scan line 3.
        table_lines = np.arange(296) + FIRST_SHOWN_LINE - 4 + sway_lines(number)
        stripes = BORDER[table_lines % len(BORDER), None]
        wrong = frame.image != stripes
        paper(wrong)[:] = False
        assert not wrong.any(), f"frame {number}: lines {np.unique(wrong.nonzero()[0])}"

        inks = LOGO_INKS[(np.arange(40) + number % 256 // 2) % len(LOGO_INKS), None]
        assert (paper(frame.image)[LOGO] == dots * inks + BRIGHT).all(), f"frame {number}"


def test_each_line_has_one_out_and_it_falls_in_the_flyback():
    zx = started()
    times, end = [], zx.frame_count + 1
    while zx.frame_count < end:
        is_out = zx.memory[zx.cpu.pc] == 0xD3
        zx.step()
        times += [zx.frame_tstates] * is_out
    lines, places = np.divmod(times, LINE_TSTATES)
    assert lines.tolist() == list(range(FRAME_LINES))
    assert np.ptp(places) <= 1
    assert 128 + PAPER_LEFT // 2 < places[0] < LINE_TSTATES - PAPER_LEFT // 2


def test_the_tune_is_in_tune():
    zx = started()
    for number, semitones in enumerate([*TUNE, TUNE[0]]):
        samples = np.concatenate([frame.audio for frame in zx.frames(NOTE_FRAMES)]).astype(float)
        spectrum = abs(np.fft.rfft((samples - samples.mean()) * np.hanning(len(samples)), 1 << 16))
        pitch_hz = spectrum.argmax() * zx.sample_rate / (1 << 16)
        # The narrowing pulse draws the wave's centre forward, which adds about 1 Hz.
        assert pitch_hz == pytest.approx(440 * 2 ** (semitones / 12), abs=2), f"note {number}"


def test_it_loads_from_real_pulses_too():
    assert (next_frame(started(fast_load=False)).image == next_frame(started()).image).all()


def test_space_returns_to_a_working_basic():
    zx = started()
    assert "SPACE for BASIC" in zx.screen.text()
    zx.press("SPACE")
    zx.run_until(text="0 OK")
    zx.basic.execute("LET a=6*7")
    assert zx.basic.variables["a"] == 42
    zx.basic.enter("RUN")
    zx.run_until(lambda: paper(zx.screen.pixels)[LOGO].any() and zx.cpu.im == 2)


@pytest.mark.zx_models("16k", "128k", "plus3", "ts2068")
def test_on_other_timings_it_says_which_model_it_needs(zx):
    zx.load("demo")
    zx.run_until(text="--model 48k")
    zx.run_until(text=", 300:2")
