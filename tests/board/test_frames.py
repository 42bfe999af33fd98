"""A Spectrum's frame is made in one call where it can be, and is the same as one made in steps."""

from dataclasses import replace

import pytest

from tests.assembling import start
from tests.blank import blank
from zxemu.board.devices.deck import Deck
from zxemu.formats.tape.blocks import DataBlock
from zxemu.formats.tape.contents import Tape
from zxemu.machine.machine import board_of

BUSY = "again: IN A,(254)\n XOR L\n OUT (254),A\n LD (HL),A\n INC L\n JR {again}"


def assert_frames_are_as_in_steps(zx, count):
    stepped = board_of(zx.fork())
    for frame in zx.frames(count):
        stepped.run_frames()
        expected = stepped.last_frame()
        assert zx.tstates == stepped.tstates
        assert frame.audio.any()
        assert frame.image.tolist() == expected.image.tolist()
        assert frame.audio.tolist() == expected.audio.tolist()


@pytest.mark.parametrize("stereo", [False, True])
@pytest.mark.parametrize("model", ["48k", "128k", "ts2068"])
def test_plain_frames(model, stereo):
    zx = blank(model, stereo=stereo)
    start(zx, BUSY, hl=0x5800)
    assert_frames_are_as_in_steps(zx, 4)


def test_frames_that_need_a_wider_picture():
    zx = blank("tc2048")
    start(zx, f"LD A,6\n OUT (255),A\n{BUSY}", hl=0x5800)
    assert_frames_are_as_in_steps(zx, 2)
    assert next(zx.frames(1)).image.shape[1] == 704


def test_frames_in_which_the_deck_asks_for_more_tape():
    zx = blank("48k")
    board_of(zx).device(Deck).insert(Tape([DataBlock(b"\xff" + bytes(4000))]), None)
    zx.tape.play()
    start(zx, BUSY, hl=0x5800)
    zx.run(frames=170)
    assert_frames_are_as_in_steps(zx, 60)


def test_a_frame_is_frozen_but_can_be_replaced():
    frame = next(blank("48k").frames(1))
    with pytest.raises(AttributeError):
        frame.tstates = 1
    other = replace(frame, synced=False)
    assert (other.tstates, other.synced, other.image is frame.image) == (69888, False, True)
