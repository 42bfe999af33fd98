"""Playing RZX recordings that are made by hand, so that each count follows from the code."""

import pickle

import numpy as np
import pytest

import zxemu
from tests.assembling import assemble, start
from tests.blank import blank
from zxemu.board.plain_snapshot import plain_snapshot
from zxemu.formats.replay.contents import InputFrame, Replay, SnapshotFile, Stretch
from zxemu.formats.replay.rzx import write_rzx
from zxemu.formats.snapshot.szx import write_szx
from zxemu.machine.machine import board_of

ROM = bytes(0x38) + assemble("INC E | EI | RET")  # E counts interrupts, in 3 fetches each
FRAME_TSTATES = 69888
# 4 fetches and an IN, then a fetch for each 4 T. After the first, each frame has 3 more.
LOGGER = "loop: IN A,(254) | LD (HL),A | INC HL | HALT | JR {loop}"


def stretch(source, frames, model="48k", **registers):
    zx = blank(model, ROM)
    start(zx, source, **{"iff1": 1, "iff2": 1, "im": 1, "hl": 0x9000, "de": 0} | registers)
    file = SnapshotFile("szx", write_szx(plain_snapshot(board_of(zx))))
    return Stretch(file, 100, tuple(InputFrame(*frame) for frame in frames))


def playing(*stretches, creator="", model="48k"):
    zx = blank(model, ROM)
    zx.load(write_rzx(Replay(model, creator, stretches)), name="a.rzx")
    return zx


def logging(count, fetches=1000):
    return playing(stretch(LOGGER, [(fetches, bytes([n & 0xFF])) for n in range(count)]))


def state(zx):
    return repr(zx.cpu), bytes(zx.memory[0x4000:]), zx.replay.frame


def test_each_in_is_answered_and_the_machine_is_its_own_again_at_the_end():
    assert blank("48k").replay is None
    zx = logging(5)
    zx.key_down("SPACE")
    zx.run(frames=2)
    assert (zx.replay.frame, zx.replay.frames, zx.replay.finished) == (2, 5, False)
    assert zx.tstates == 2 * FRAME_TSTATES  # though 1000 fetches take far less
    zx.replay.finish()
    assert (zx.memory[0x9000:0x9006], zx.cpu.e) == (bytes([0, 1, 2, 3, 4, 0]), 4)
    zx.run(frames=2)
    assert zx.replay.finished
    assert zx.memory[0x9005] == 0xBE


@pytest.mark.parametrize("is_debugged", [False, True])
def test_prefixes_are_counted_and_ld_r_a_and_acknowledges_are_not(is_debugged):
    source = "loop: LD R,A | INC IX | INC BC | JR {loop}"  # 6 fetches
    zx = playing(stretch(source, [(600, b""), (3 + 1200, b""), (3 + 4, b"")], ix=0, bc=0))
    if is_debugged:
        zx.hook(0x38, lambda _: None)
    zx.replay.finish()
    assert (zx.cpu.ix, zx.cpu.bc, zx.cpu.e) == (301, 300, 2)


def test_a_retriggered_interrupt_takes_no_frame_of_the_picture():
    zx = playing(stretch("loop: JR {loop}", [(900, b""), (3, b""), (900, b""), (900, b"")]))
    zx.run(frames=2)
    assert (zx.replay.frame, zx.cpu.e) == (3, 2)


@pytest.mark.parametrize(("next_fetches", "interrupts"), [(1, 0), (50, 1)])
def test_int_comes_after_ei_unless_a_frame_of_one_instruction_follows(next_fetches, interrupts):
    zx = playing(stretch("EI | loop: JR {loop}", [(1, b""), (next_fetches, b"")]))
    zx.replay.finish()
    assert zx.cpu.e == interrupts


@pytest.mark.parametrize(("creator", "parity"), [("Fuse", False), ("SPIN 0.5", True)])
def test_int_after_ld_a_i_does_what_the_recorder_did(creator, parity):
    zx = playing(stretch("LD A,I", [(2, b""), (9, b"")]), creator=creator)
    zx.replay.seek(1)
    zx.step()
    assert (zx.cpu.pc, zx.cpu.parity) == (0x38, parity)


@pytest.mark.parametrize("fetches", [17_000, 18_000, 65_535])
def test_frames_of_any_length_keep_time_and_sound_in_step(fetches):
    zx = logging(6, fetches)
    frames = list(zx.frames(5))
    elapsed = zx.tstates - zx.frame_tstates
    assert sum(frame.tstates for frame in frames) == elapsed >= 5 * FRAME_TSTATES
    assert sum(len(frame.audio) for frame in frames) == elapsed * 44_100 // 3_500_000
    zx.replay.finish()
    assert zx.memory[0x9000:0x9006] == bytes(range(6))


def test_the_border_and_the_speaker_follow_the_recording():
    source = "loop: IN A,(254) | OUT (254),A | HALT | JR {loop}"
    zx = playing(stretch(source, [(900, b"\x01"), (900, b"\x12"), (900, b"\x12")]))
    quiet, loud = zx.frames(2)
    assert (quiet.image[-1, 0], loud.image[-1, 0]) == (1, 2)
    assert np.ptp(quiet.audio) == 0 < np.ptp(loud.audio)


@pytest.mark.parametrize(
    ("ins", "why"), [(b"", "more INs than the 0 recorded"), (b"ab", "only 1 of the 2 recorded INs")]
)
def test_falling_out_of_step_says_where_and_why(ins, why):
    zx = playing(stretch(LOGGER, [(900, b"a"), (900, b"a"), (900, ins), (900, b"a")]))
    with pytest.raises(zxemu.OutOfStep, match=f"a.rzx: .* frame 2 of 4: .*{why}") as caught:
        zx.run(frames=9)
    assert (caught.value.frame, zx.replay) == (2, None)
    zx.run(frames=2)


@pytest.mark.parametrize(("creator", "interrupts"), [("Spectaculator", 1), ("Fuse", 2)])
def test_snapshots_and_blocks_follow_each_other(creator, interrupts):
    second = stretch(LOGGER, [(900, b"c")], hl=0xA000)
    more = Stretch(None, 0, (InputFrame(900, b"d"),))
    zx = playing(stretch(LOGGER, [(900, b"a"), (900, b"b")]), second, more, creator=creator)
    zx.replay.finish()
    assert (zx.memory[0x9000], zx.memory[0xA000:0xA002], zx.cpu.e) == (0, b"cd", interrupts)
    assert zx.frame_count == zx.tstates // FRAME_TSTATES == 3


def test_a_read_of_the_paging_port_latches_the_recorded_byte():
    source = "IN A,(C) | HALT"
    zx = playing(stretch(source, [(9, b"\x03")], "128k", bc=0x7FFD), model="128k")
    zx.replay.finish()
    assert board_of(zx).bank_at(0xC000) == 3


def test_seeking_either_way_gives_the_same_state_and_never_turns_the_clock_back():
    zx, seen = logging(3100, fetches=9), {}
    for frame in (0, 7, 3000, 3050, 3100, 3050, 3000, 7, 7, 0):
        before = zx.tstates
        zx.replay.seek(frame)
        assert zx.tstates >= before
        assert seen.setdefault(frame, state(zx)) == state(zx)
        assert zx.cpu.hl == 0x9000 + frame
    with pytest.raises(zxemu.UsageError, match="0 to 3100"):
        zx.replay.seek(3101)


@pytest.mark.parametrize("stop", [lambda zx: zx.replay.take_over(), lambda zx: zx.reset()])
def test_taking_over_or_a_reset_stops_it(stop):
    zx = logging(9)
    zx.run(frames=2)
    stop(zx)
    start(zx, LOGGER, hl=0x9002)
    zx.run(frames=2)
    assert (zx.replay, zx.memory[0x9002]) == (None, 0xBF)


@pytest.mark.parametrize("tstates", [20, 70_500, 100_000])
def test_its_place_is_in_forks_pickles_and_state_files(tstates, tmp_path):
    zx = logging(6, fetches=18_000)
    zx.run(tstates=tstates)
    copies = [zx.fork(), pickle.loads(pickle.dumps(zx))]
    for name in ("a.zxstate", "a.szx"):
        zx.save(tmp_path / name)
        copies.append(zxemu.open(tmp_path / name, rom=board_of(zx).rom))
    zx.replay.finish()
    for copy in copies:
        copy.replay.finish()
        assert (state(copy), copy.tstates) == (state(zx), zx.tstates)


def test_the_debugger_stops_in_it_and_steps_back():
    zx = logging(9)
    with zx.debug.break_at(0x8002), pytest.raises(zxemu.debug.Break):
        zx.replay.finish()
    for _ in range(12):
        zx.debug.step()
    zx.debug.step_back(5)
    zx.replay.finish()
    assert zx.memory[0x9000:0x9009] == bytes(range(9))
