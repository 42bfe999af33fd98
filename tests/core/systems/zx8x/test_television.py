"""Which frames the television holds. A ZX81 makes its own line sync, so only VSYNC is ours."""

import pytest

from tests.assembling import start
from tests.blank import blank

LINE_TSTATES = 207


def delay(label, tstates):
    """Code that takes about that long, and exactly how long."""
    turns = tstates // 26
    return f"LD BC,{turns} | {label}: DEC BC | LD A,B | OR C | JR NZ,{{{label}}}", 26 * turns + 5


def send_frames(zx, lines, vsync_tstates):
    """Returns their length in T-states."""
    pulse, pulse_tstates = delay("pulse", vsync_tstates)
    rest, rest_tstates = delay("rest", lines * LINE_TSTATES - vsync_tstates)
    start(zx, f"frame: IN A,($FE) | {pulse} | OUT ($FF),A | {rest} | JP {{frame}}", 0x5000)
    return 11 + pulse_tstates + 11 + rest_tstates + 10


def holds(zx, frame_tstates):
    """A line's sync, of 16 T, can prolong a VSYNC."""
    settled = list(zx.frames(16))[8:]
    return all(frame.synced and abs(frame.tstates - frame_tstates) <= 16 for frame in settled)


@pytest.mark.parametrize(
    ("lines", "vsync_tstates"), [(354, 10_300), (375, 1250), (339, 1250), (262, 1250), (310, 160)]
)
@pytest.mark.parametrize("hz", [50, 60])
def test_steady_frames_are_held_and_so_are_usual_ones_afterwards(hz, lines, vsync_tstates):
    zx = blank("zx81", refresh_hz=hz)
    for frames in ((lines, vsync_tstates), (310 if hz == 50 else 262, 1250)):
        assert holds(zx, send_frames(zx, *frames))


@pytest.mark.parametrize(("lines", "vsync_tstates"), [(420, 1250), (200, 1250), (310, 52)])
def test_others_roll(lines, vsync_tstates):
    zx = blank("zx81")
    assert not holds(zx, send_frames(zx, lines, vsync_tstates))


def test_a_state_keeps_the_hold(tmp_path):
    zx, twin = blank("zx81"), blank("zx81")
    frame_tstates = send_frames(zx, 354, 10_300)
    zx.run(frames=10)
    zx.save(tmp_path / "a.zxstate")
    twin.load(tmp_path / "a.zxstate")
    assert [frame.tstates for frame in twin.frames(3)] == pytest.approx([frame_tstates] * 3, abs=16)
