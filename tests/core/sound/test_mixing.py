"""A frame's samples follow from what the machine did, whatever was mixed before."""

import copy

import numpy as np
import pytest

from tests.assembling import start
from tests.blank import blank
from tests.core.systems.spectrum.test_sound import listen, playing
from zxemu.machine.machine import board_of

# Three tones, of which one is ultrasonic, one is noisy and one follows a repeating envelope.
CHORD = {0: 1, 2: 57, 4: 200, 6: 3, 7: 0x28, 8: 13, 9: 11, 10: 16, 11: 9, 13: 10}
# A click every frame or two, so that there is silence between some and not between others.
CLICKS = """loop: XOR 16 | OUT ($FE),A | LD C,A | LD A,R | AND 15 | INC A | LD D,A | INC D
            wait: LD B,2 | on: DJNZ {on} | DEC DE | LD A,D | OR E | JR NZ,{wait}
            LD A,C | JR {loop}"""


def chord(**options):
    return playing("128k", CHORD, **options)


def clicks(**options):
    zx = blank("48k", **options)
    start(zx, CLICKS)
    return zx


def mixed_afresh(zx):
    """The mixer has just ended this frame, so it cannot go on from the one before."""
    board_of(zx).sound()
    return board_of(zx).sound()


@pytest.mark.parametrize("rate, stereo", [(8000, False), (44_100, True), (192_000, True)])
@pytest.mark.parametrize("make", [chord, clicks])
def test_frames_heard_in_turn_sound_as_each_does_alone(make, rate, stereo):
    zx = make(sample_rate=rate, stereo=stereo)
    twin = copy.copy(zx)
    in_turn = [frame.audio for frame in zx.frames(20)]
    assert sum(samples.any() for samples in in_turn) > 5
    for samples in in_turn:
        twin.run(frames=1)
        assert np.array_equal(samples, mixed_afresh(twin))


@pytest.mark.parametrize(
    "registers, delay, value",
    [(CHORD | {8: 5}, 200, 16), (CHORD, 201, 16), (CHORD, 200, 8)],
    ids=["ay", "time", "value"],
)
def test_a_machine_does_not_ring_on_into_one_that_is_nearly_the_same(registers, delay, value):
    def clicking_late(registers, delay, value):
        zx = playing("128k", registers)
        zx.run(frames=2)
        zx.frame_tstates = 60_000
        start(zx, "wait: DJNZ {wait} | OUT ($FE),A | HALT", b=delay, a=value)
        zx.run(frames=1)
        return zx

    zx, other = clicking_late(CHORD, 200, 16), clicking_late(registers, delay, value)
    zx.run(frames=1)
    expected = mixed_afresh(zx)
    board_of(other).sound()
    assert np.array_equal(board_of(zx).sound(), expected)


def test_the_voices_add_up():
    def heard(silenced):
        return listen(playing("128k", CHORD | dict.fromkeys(silenced, 0), stereo=True), 6)[2000:]

    voices = [heard({8, 9, 10} - {level}) for level in (8, 9, 10)]
    assert all(voice.any() for voice in voices)
    assert np.abs(heard(()) - sum(voices)).max() <= 4  # each is rounded twice
