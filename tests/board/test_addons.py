"""Plugged-in hardware, and a model that is nothing but a record."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

import zxemu
from tests.assembling import read_port, write_port
from tests.blank import blank
from zxemu.machine.machine import board_of
from zxemu.models import MODELS

MELODIK, FULLER = (0xFFFD, 0xBFFD), (0x3F, 0x5F)


def play_a(zx, address_port, data_port):
    """Tone A alone, with a period of 250."""
    for register, value in ((0, 250), (7, 0b111110), (8, 15)):
        write_port(zx, address_port, register)
        write_port(zx, data_port, value)
    zx.cpu.halted = True


def pitch_hz(zx):
    samples = np.concatenate([frame.audio for frame in zx.frames(52)][2:])
    return np.abs(np.fft.rfft(samples)).argmax() * zx.sample_rate / len(samples)


@pytest.mark.parametrize("model", ["16k", "48k"])
@pytest.mark.parametrize("ports", [MELODIK, FULLER])
def test_the_ay_sounds_on_either_makers_ports(model, ports):
    zx = blank(model, addons=["ay"])
    play_a(zx, *ports)
    assert pitch_hz(zx) == pytest.approx(1_750_000 / 16 / 250, abs=1.5)
    assert (read_port(zx, ports[0]), zx.ay.registers[0], zx.addons) == (15, 250, ("ay",))


def test_without_it_those_ports_do_nothing():
    zx = blank("48k")
    play_a(zx, *MELODIK)
    assert not any(frame.audio.any() for frame in zx.frames(3))
    assert read_port(zx, 0xFFFD, at=0) == 0xFF
    with pytest.raises(zxemu.UsageError, match="addons"):
        assert zx.ay


@pytest.mark.parametrize("suffix", ["z80", "szx", "zxstate"])
def test_a_snapshot_plugs_the_ay_in(tmp_path, suffix):
    zx = blank("48k", addons=["ay"])
    play_a(zx, *MELODIK)
    zx.memory[zx.cpu.pc - 1] = 0x76
    zx.save(file := tmp_path / f"a.{suffix}")
    twin = blank("48k")
    twin.load(file)
    assert twin.addons == ("ay",)
    assert pitch_hz(twin) == pytest.approx(437.5, abs=1.5)


@pytest.mark.parametrize("model", ["48k", "128k", "plus3", "tc2048"])
def test_the_mouse_counts_and_its_buttons_read_low(model, tmp_path):
    def reading(zx):
        return [read_port(zx, port, at=0) for port in (0xFBDF, 0xFFDF, 0xFADF)]

    zx = blank(model, addons="mouse")
    assert reading(zx) == [0, 0, 0xFF]
    zx.mouse.move(300, 3)
    zx.mouse.set("left")
    assert reading(zx) == [44, 253, 0xFD]
    zx.save(tmp_path / "a.szx")
    twin = blank(model)
    twin.load(tmp_path / "a.szx")
    zx.fork().mouse.move(1, 1)
    assert reading(twin) == reading(zx) == [44, 253, 0xFD]


def test_addons_are_checked():
    assert blank("128k", addons=["AY"]).addons == ()  # it is built in
    for model, name, message in (("48k", "joy", "ay, .*mouse"), ("zx81", "mouse", "no add-on")):
        with pytest.raises(zxemu.UsageError, match=message):
            blank(model, addons=[name])
    with pytest.raises(zxemu.UsageError, match="No mouse"):
        blank("48k").mouse.move(1, 1)


@pytest.mark.zx_models("48k", addons=["mouse"])
def test_the_marker_takes_addons(zx):
    zx.mouse.move(7, 0)
    zx.basic.execute("LET x=IN 64479")
    assert zx.basic.variables["x"] == 7


def test_a_dropped_machine_is_freed_without_the_garbage_collector():
    gc.disable()
    try:
        board = weakref.ref(board_of(blank("plus3", addons=["mouse"]).fork()))
        assert board() is None
    finally:
        gc.enable()


def test_a_new_model_is_a_record_alone(monkeypatch, tmp_path):
    ula = MODELS["128k"].ula._replace(line_tstates=224, frame_lines=320, contended_banks=())
    record = replace(MODELS["128k"], name="clone", title="Clone", clock_hz=3_500_000, ula=ula)
    monkeypatch.setitem(MODELS, "clone", record)
    (tmp_path / "a.bas").write_text('10 LET n=6*7: PLAY "c": PRINT "Done ";n')

    zx = zxemu.open(tmp_path / "a.bas", "clone")
    with zx.debug.profile() as profile:
        assert zx.basic.wait_for_report().code == "0"
    assert ("Done 42" in zx.screen.text(), 10 in profile.lines) == (True, True)
    assert next(zx.frames(1)).tstates == 71680
    for suffix, model in (("zxstate", "clone"), ("szx", "clone"), ("z80", "128k"), ("sna", "128k")):
        zx.save(file := tmp_path / f"a.{suffix}")
        assert zxemu.open(file).model == model
        assert zxemu.open(file, "clone").basic.variables["n"] == 42
