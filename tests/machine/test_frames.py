"""`frames` runs as `run` does."""

import pytest

import zxemu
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
