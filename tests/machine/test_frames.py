"""`frames` runs as `run` does."""

import numpy as np
import pytest

import zxemu
from tests.assembling import assemble
from tests.blank import blank


@pytest.mark.parametrize("model", ["48k", "128k", "zx80", "zx81"])
def test_each_is_one_frame(model):
    zx = blank(model)
    twin = zx.fork()
    for _ in zx.frames(5):
        twin.run(frames=1)
        assert zx.tstates == twin.tstates > 0


def test_a_device_is_served_in_mid_frame():
    zx = zxemu.open("demo", "48k", autorun=False, fast_load=False)
    zx.tape.play()  # the deck asks for its pulses as it goes
    twin = zx.fork()
    for _ in zx.frames(300):
        twin.run(frames=1)
        assert (zx.tstates, zx.tape.progress) == (twin.tstates, twin.tape.progress)
    assert zx.tape.progress > 0


@pytest.mark.parametrize("stereo", [False, True])
def test_the_sound_is_the_same_while_something_is_attached(stereo):
    zx = blank(
        "128k",
        assemble("again: XOR 23 | OUT (254),A | wait: DJNZ {wait} | JR {again}", 0),
        stereo=stereo,
    )
    twin = zx.fork()
    twin.on_port(0x1234, write=lambda port, value: None)
    for frame, other in zip(zx.frames(3), twin.frames(3), strict=True):
        assert frame.audio.any()
        assert frame.audio.shape[1:] == (2,) * stereo
        assert np.array_equal(frame.audio, other.audio)
        assert np.array_equal(frame.image, other.image)
        assert (frame.tstates, frame.synced) == (other.tstates, other.synced) == (70908, True)
