"""RZX recordings in the window."""

from dataclasses import replace

import pytest

import zxemu
from tests.player.games import KEY_WATCHER
from tests.player.puppet import booted
from zxemu.formats.reading import read
from zxemu.formats.replay.rzx import write_rzx


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """A is held from frame 450 to frame 600, where it ends."""
    file, zx = tmp_path_factory.mktemp("rzx") / "a.rzx", booted("48k")
    zx.basic.enter(KEY_WATCHER)
    zx.basic.enter("RUN")
    with zx.record(file):
        zx.run(frames=450)
        zx.key_down("A")
        zx.run(frames=150)
    return file


def seek(window, key):
    window.tap(key)
    while window.player.session.playback.is_seeking:
        window.run(1)


def has_control(window):
    window.down("B", "b")
    window.run(20)
    window.up("B")
    return "key 98." in window.machine.screen.text()


def test_seeking_while_paused_and_taking_over(start, recording):
    window = start()
    window.drop(recording)
    assert not has_control(window)
    window.tap("F8")
    before = window.pixels()[60:150]
    seek(window, "RIGHT")
    assert 519 <= window.machine.replay.frame <= 521 and "key 97." in window.machine.screen.text()
    assert "Replay 0:10 of 0:1" in window.player._status(None)
    assert (window.pixels()[60:150] != before).any()
    seek(window, "LEFT")
    assert "key 0." in window.machine.screen.text()
    window.tap("F8")
    window.tap("RETURN")
    assert window.machine.replay is None and has_control(window)
    window.player.session.rewind(0.5)
    assert window.player.session.playback.is_playing


def test_the_end_hands_over_and_it_can_be_played_again(start, recording):
    window = start()
    window.drop(recording)
    seek(window, "RIGHT")
    window.run(110)
    assert "has ended" in window.messages and has_control(window)
    window.tap("F7")
    window.choose("Go to 0:00")
    window.run(5)
    assert window.machine.replay.frame < 10


@pytest.mark.parametrize(("frame", "key"), [(0, "SPACE"), (9, "SPACE"), (300, "RIGHT")])
def test_falling_out_of_step_hands_over(start, recording, tmp_path, frame, key):
    replay = read(recording).content
    frames = list(replay.stretches[0].frames)
    frames[frame] = frames[frame]._replace(ins=frames[frame].ins + b"\xff")
    spoilt = replace(replay, stretches=(replay.stretches[0]._replace(frames=tuple(frames)),))
    (tmp_path / "bad.rzx").write_bytes(write_rzx(spoilt))
    window = start()
    window.drop(tmp_path / "bad.rzx")
    seek(window, key)
    window.run(15)
    assert f"out of step in frame {frame} " in window.messages and has_control(window)


def test_a_recording_goes_on_through_a_rewind_and_a_quick_load(start, tmp_path):
    window = start()
    window.tap("INSERT")
    window.run(30)
    window.tap("F2")
    window.type("p1\n")
    window.run(60)
    window.tap("F3")
    window.run(30)
    window.player.session.rewind(0.3)
    window.type("p42\n")
    window.run_until("0 OK")
    window.tap("INSERT")
    played = zxemu.open(tmp_path / "saves" / "game.rzx")
    played.replay.finish()
    assert played.screen.text().startswith("42")
    assert played.memory[0x4000:] == window.machine.memory[0x4000:]
