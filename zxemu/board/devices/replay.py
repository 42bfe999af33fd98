"""Playing an input recording. The core counts a frame's fetches, and this gives it the next."""

import itertools
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.devices.deck import Deck
from zxemu.board.plain_snapshot import plain_snapshot
from zxemu.board.sections import FLAG, WORD, Field, Section, fields_as_section, fill_fields, require
from zxemu.board.wires import Wire
from zxemu.core.chips import replay as chip
from zxemu.core.sound.state import HEARD_FRAMES
from zxemu.core.wiring import Phase
from zxemu.errors import OutOfStep, ZxError, ZxWarning
from zxemu.formats.faults import concerning
from zxemu.formats.replay.contents import Replay
from zxemu.formats.replay.rzx import read_rzx, read_snapshot, write_rzx
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.snapshot.packing import pack, unpack

_BOOKMARK_FRAMES = 3000
_ONE_INSTRUCTION_FETCHES = 2
_FRAME_START_TSTATES = 256  # a snapshot from before this was taken at an interrupt
_OVERRUN = (0, 1 << 13)
_PACE = {
    "fetches_left": Field("pace.fetches_left", (-0xFF, 0xFFFF)),
    "int_due": Field("pace.is_int_due", FLAG),
    "last_overrun": Field("pace.last_overrun_tstates", _OVERRUN),
    "earlier_overrun": Field("pace.earlier_overrun_tstates", _OVERRUN),
}


class _Bookmark(NamedTuple):
    """A place that playing can start from."""

    frame: int
    snapshot: Snapshot
    is_int_due: bool


class _Script:
    """A recording laid out for playing. Forks share it."""

    def __init__(self, replay: Replay, name: str) -> None:
        self._replay, self.name = replay, name
        self.frames = [frame for stretch in replay.stretches for frame in stretch.frames]
        firsts = itertools.accumulate((len(each.frames) for each in replay.stretches), initial=0)
        self.starts = {
            n: it for n, it in zip(firsts, replay.stretches, strict=False) if it.snapshot
        }
        # Emulators differ in two things that the format leaves open.
        self._saves_before_int = replay.creator.startswith("Fuse")
        self.int_spoils_parity = replay.creator.startswith(("Fuse", "zxemu"))

    def bookmark(self, frame: int) -> _Bookmark:
        file, start_tstates, _ = self.starts[frame]
        assert file
        with concerning(self.name), warnings.catch_warnings():
            if frame == 0:  # which was read when the file was opened
                warnings.simplefilter("ignore", ZxWarning)
            snapshot = replace(read_snapshot(file), frame_tstates=start_tstates, sections={})
        return _Bookmark(frame, snapshot, self._saves_before_int and frame > 0)

    @cached_property
    def packed(self) -> str:
        return pack(write_rzx(self._replay))


class ReplayPlayer(Device[Board]):
    """It is plugged in last, by whoever knows how to `restore` a snapshot and has its name."""

    name = "replay"
    state_type = chip.Ins
    state: chip.Ins
    layout = {"ins_read": Field("count", WORD)}

    def __init__(self, board: Board, restore: Callable[[Board, Snapshot, str], None]) -> None:
        super().__init__(board)
        self._restore = restore
        self._script = _Script(Replay("", "", ()), "")
        self._bookmarks: tuple[_Bookmark, ...] = ()
        self.frame = 0  # the one in progress

    @property
    def frame_count(self) -> int:
        return len(self._script.frames)

    @property
    def is_finished(self) -> bool:
        return self.frame == self.frame_count

    def wires(self) -> Iterator[Wire]:
        if not self.is_finished:
            yield Wire(Phase.READ, chip.drive_bus)
            yield Wire(Phase.AFTER_READ, chip.give_in)

    def start(self, replay: Replay, name: str) -> None:
        self._script = _Script(replay, name)
        self._resume(self._script.bookmark(0))
        self.serve()

    def go_back_to(self, frame: int) -> None:
        """Or to the nearest place before it that there is a snapshot of."""
        start = max(each for each in self._script.starts if each <= frame)
        self._bookmarks = tuple(each for each in self._bookmarks if each.frame <= frame)
        is_marked = self._bookmarks and self._bookmarks[-1].frame > start
        self._resume_in_time(self._bookmarks[-1] if is_marked else self._script.bookmark(start))
        self.serve()

    def unplug(self) -> None:
        self._let_go()
        self.board.connect([it for it in self.board.devices.values() if it.name != self.name])

    def reset(self) -> None:
        self.unplug()

    def serve(self) -> None:
        ins, pace = self.state, self.board.z.pace
        if pace.is_counted and ins.count > ins.recorded_count:
            self._fall_out_of_step(f"more INs than the {ins.recorded_count} recorded")
        while pace.is_counted and pace.fetches_left <= 0:
            if ins.count < ins.recorded_count:
                self._fall_out_of_step(f"only {ins.count} of the {ins.recorded_count} recorded INs")
            self._next_frame()

    def _next_frame(self) -> None:
        self.frame += 1
        if self.is_finished:
            self._let_go()
            self.board.rewire()
        elif self.frame in self._script.starts:
            try:
                self._resume_in_time(self._script.bookmark(self.frame))
            except ZxError:
                self.unplug()
                raise
        else:
            self._begin_frame(is_int_due=True)
            if self.frame % _BOOKMARK_FRAMES == 0:
                self._add_bookmark()

    def _begin_frame(self, is_int_due: bool) -> None:
        z = self.board.z
        fetches = self._lay_frame()
        # INT comes even after EI, unless a frame of one instruction shows that it had to wait.
        must_wait = 0 < fetches <= _ONE_INSTRUCTION_FETCHES and z.int_refused_at == z.epoch + z.t
        z.pace.fetches_left, z.pace.is_int_due = fetches, is_int_due and not must_wait
        self.state.count = 0
        if not self._script.int_spoils_parity:
            z.iff2_copied_at = -1

    def _lay_frame(self) -> int:
        """Give the core the frame's INs, and return its fetches."""
        script, pace, following = self._script, self.board.z.pace, self.frame + 1
        fetches, ins = script.frames[self.frame]
        self.state.values[: len(ins)] = np.frombuffer(ins, np.uint8)
        self.state.recorded_count = len(ins)
        pace.is_counted, pace.awaits_frame_end = True, following < len(script.frames)
        if (stretch := script.starts.get(following)) and (ula := self.board.model.ula):
            pace.awaits_frame_end = stretch.start_tstates % ula.frame_tstates < _FRAME_START_TSTATES
        return fetches

    def _add_bookmark(self) -> None:
        board = self.board
        if board.z.iff2_copied_at != board.tstates:  # which a snapshot has no place for
            is_int_due = bool(board.z.pace.is_int_due)
            self._bookmarks += (_Bookmark(self.frame, plain_snapshot(board), is_int_due),)

    def _resume(self, bookmark: _Bookmark) -> None:
        board = self.board
        self._restore(board, bookmark.snapshot, self._script.name)
        self.frame = bookmark.frame
        board.connect([*board.devices.values(), self])
        self._begin_frame(bookmark.is_int_due)

    def _resume_in_time(self, bookmark: _Bookmark) -> None:
        """A snapshot has a clock of its own, but here the machine's goes on, as does its sound."""
        board, z = self.board, self.board.z
        began, epoch, frame_count, heard = board.tstates, z.epoch, z.frame_count, z.sound.copy()
        self._resume(bookmark)
        board.set_tstates(max(began, epoch + z.t))
        z.frame_count, z.int_refused_at = frame_count, -1
        board.forget_frames()
        for ago in range(1, HEARD_FRAMES):
            log = z.sound.frames[z.sound.number - ago]
            log.buffer[:] = heard.frames[heard.number - ago].buffer

    def _let_go(self) -> None:
        z = self.board.z
        if z.pace.is_counted:
            z.pace.is_counted = False
            self.board.device(Deck).set_motor(bool(z.deck.playing), automatic=True)

    def _fall_out_of_step(self, problem: str) -> NoReturn:
        self.unplug()
        raise OutOfStep(
            f"{self._script.name}: fell out of step in frame {self.frame} of {self.frame_count}: "
            f"the program made {problem}, and came to ${self.board.z.pc:04X}. The recording is "
            "damaged, or was made with another ROM or program.",
            self.frame,
        )

    def save(self) -> Section:
        return {
            "optional": True,
            "rzx": self._script.packed,
            "name": self._script.name,
            "frame": self.frame,
            "frame_tstates": self.board.z.t,  # which may be beyond the frame's usual end
            **fields_as_section(self.board.z, _PACE),
            **super().save(),
        }

    def load(self, section: Section) -> None:
        z, ula, frame = self.board.z, self.board.model.ula, section["frame"]
        self._script = _Script(read_rzx(unpack(section["rzx"])), str(section["name"]))
        require(type(frame) is int and 0 <= frame <= self.frame_count, "frame is out of range")
        self.frame, tstates = frame, section["frame_tstates"]
        require(ula and type(tstates) is int and 0 <= tstates <= ula.frame_tstates + _OVERRUN[1])
        z.epoch, z.t = z.epoch + z.t - tstates, tstates
        super().load(section)
        fill_fields(z, _PACE, section)
        if not self.is_finished:
            self._lay_frame()
