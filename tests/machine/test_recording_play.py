"""Recording whatever runs inside a block."""

import wave

import numpy as np
import pytest
from PIL import Image, ImageSequence

import zxemu
from zxemu.machine.machine import board_of
from zxemu.testing import booted

ROM_BEEPER = 0x03B5


def samples_in(file):
    with wave.open(str(file)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16)


def stills_in(file):
    with Image.open(file) as gif:
        stills = ImageSequence.Iterator(gif)
        return [(np.array(still.convert("RGB")), still.info["duration"]) for still in stills]


def test_a_recording_holds_the_very_frames_that_ran(tmp_path):
    zx = booted()
    zx.memory[0x8000:0x8007] = b"\x3c\xd3\xfe\x10\xfe\x18\xf9"  # INC A: OUT (254),A: DJNZ $: JR
    zx.cpu.pc = 0x8000
    frames = list(zx.fork().frames(10))
    with zx.record(tmp_path / "x.gif", tmp_path / "x.wav"):
        zx.run(frames=10)
    assert np.array_equal(samples_in(tmp_path / "x.wav"), np.hstack([f.audio for f in frames]))
    for (shown, milliseconds), frame in zip(stills_in(tmp_path / "x.gif"), frames, strict=True):
        assert np.array_equal(shown, frame.pixels)
        assert milliseconds == 20


@pytest.mark.parametrize("model", ["48k", "128k", "zx81"])
def test_every_way_of_running_is_recorded_and_nothing_changes(tmp_path, model):
    zx = booted(model)
    unwatched, start = zx.fork(), zx.tstates

    def play(zx):
        zx.press("1")
        zx.type("23")
        zx.run(tstates=100_000)
        end = zx.frame_count + 3
        zx.run_until(lambda: zx.frame_count == end)
        list(zx.frames(2))
        zx.step()
        zx.run(tstates=30_000)

    with zx.record(tmp_path / "x.wav", tmp_path / "x.gif"):
        play(zx)
    play(unwatched)
    assert (zx.tstates, zx.memory[:]) == (unwatched.tstates, unwatched.memory[:])
    seconds = (zx.tstates - start) / zx.clock_hz
    assert len(samples_in(tmp_path / "x.wav")) == pytest.approx(seconds * 44_100, abs=3)
    milliseconds = sum(each for _, each in stills_in(tmp_path / "x.gif"))
    assert milliseconds == pytest.approx(seconds * 1000, abs=20)
    assert not board_of(zx).outside.observers


def test_a_call_shorter_than_a_frame_is_heard(tmp_path):
    zx = booted()
    zx.run(tstates=20_000)
    with zx.record(tmp_path / "x.wav"):
        tstates = zx.call(ROM_BEEPER, de=9, hl=407)  # ten cycles at 1 kHz
    samples = samples_in(tmp_path / "x.wav").astype(int)
    assert len(samples) == pytest.approx(tstates / zx.clock_hz * 44_100, abs=2)
    is_high = samples > (samples.min() + samples.max()) / 2
    assert np.count_nonzero(is_high[1:] & ~is_high[:-1]) == 10


def test_a_snapshot_loaded_in_the_block_does_not_upset_the_length(tmp_path):
    zx = booted()
    zx.save(tmp_path / "x.szx")
    zx.run(frames=100)
    with zx.record(tmp_path / "x.wav"):
        zx.load(tmp_path / "x.szx")
        zx.run(frames=5)
    assert len(samples_in(tmp_path / "x.wav")) == pytest.approx(5 * 69_888 / 3.5e6 * 44_100, abs=3)


def test_a_block_that_fails_keeps_its_recording_and_its_error(tmp_path):
    zx = booted()
    with pytest.raises(zxemu.Timeout), zx.record(tmp_path / "x.wav"):
        zx.run_until(text="never", timeout=0.5)
    assert len(samples_in(tmp_path / "x.wav")) == pytest.approx(22_050, abs=2)
    with pytest.raises(KeyError), zx.record(tmp_path / "empty.gif"):
        raise KeyError


def test_the_files_stay_where_they_were_named(tmp_path, monkeypatch):
    zx = booted()
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path)
    with zx.record("x.gif"):
        monkeypatch.chdir("other")
        zx.run(frames=1)
    assert len(stills_in(tmp_path / "x.gif")) == 1


@pytest.mark.parametrize("files", [(), ("x.mp4",), (5,), ("absent/x.gif",)])
def test_bad_names_are_refused_before_anything_runs(files):
    with pytest.raises(zxemu.ZxError), booted().record(*files):
        pytest.fail("the block ran")
