"""Making an input recording of whatever a Spectrum does.

A player knows only the CPU and its INs. So whenever anything else has changed the machine, be it
a poke, a reset, an NMI, a fast load or a snapshot, the recording goes on from a new snapshot.
"""

import warnings
from collections.abc import Iterator
from typing import Self

from zxemu.board.board import Board
from zxemu.board.device import Device, HasRecord
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.board.observers import CoreCall, Observer
from zxemu.board.plain_snapshot import plain_snapshot
from zxemu.board.registers import capture_registers
from zxemu.board.wires import Wire
from zxemu.core.chips.replay import Ins, note_in
from zxemu.core.wiring import Phase
from zxemu.core.z80.clock import fetch_count
from zxemu.errors import UsageError, ZxWarning
from zxemu.formats.replay import contents
from zxemu.formats.replay.contents import InputFrame, Replay, SnapshotFile, Stretch
from zxemu.formats.snapshot.szx import write_szx

_INT_MASKED = 0x40  # in Timex port FF
_MOST_FETCHES_IN_A_CALL = 20_000  # the core returns once a frame
_FRAME_HEADER_BYTES = 4
_SPARE_BYTES = 1 << 20  # more than one more snapshot and frame can take


class _InLog(Device[Board]):
    """Its values are a ring. A fork's copy is not wired, since nobody would read it."""

    name = "in-log"
    state_type = Ins
    state: Ins
    is_wired = True

    def wires(self) -> Iterator[Wire]:
        if self.is_wired:
            yield Wire(Phase.AFTER_READ, note_in)

    def fork(self, board: HasRecord) -> Self:
        twin = super().fork(board)
        twin.is_wired = False
        return twin

    def since(self, count: int) -> bytes:
        return self.state.values.take(range(count, self.state.count), mode="wrap").tobytes()


class ReplayRecorder(Observer):
    def __init__(self, board: Board, name: str) -> None:
        if not isinstance(board, SpectrumBoard):
            raise UsageError(f"{name}: RZX is for Spectrums, and this is a {board.model.title}.")
        self._name, self._model = name, board.model
        self._stretches: list[Stretch] = []
        self._start: Stretch | None = None  # of the one in progress, which has these frames
        self._frames: list[InputFrame] = []
        self._fetches, self._ins = 0, b""  # of the frame in progress
        self._is_frame_overdue = self._has_ended = False
        self._frame_count = self._size_bytes = 0
        self._attach(board)

    def follow(self, board: Board) -> None:
        """Go on with another machine, which has taken the place of the first."""
        if board is self._board or self._has_ended:
            return
        if isinstance(board, SpectrumBoard) and board.model.name == self._model.name:
            self._detach()
            self._attach(board)
        else:
            self._end_early(f"the machine became a {board.model.title}")

    def finish(self) -> Replay:
        """It has no stretches if nothing was run."""
        if not self._has_ended:
            self._detach()
            self._has_ended = True
        return Replay(self._model.name, "zxemu", tuple(self._stretches))

    def _attach(self, board: SpectrumBoard) -> None:
        self._board, self._log = board, _InLog(board)
        self._log.name = f"in-log-{id(self)}"  # type: ignore[misc]  # there may be several
        self._memory_left = bytearray(board.store.data)
        self._left_as: object = None
        board.outside.observers.append(self)

    def _detach(self) -> None:
        board = self._board
        self._end_stretch()
        board.outside.observers.remove(self)
        board.connect([it for it in board.devices.values() if it.name != self._log.name])

    def _end_early(self, reason: str) -> None:
        self.finish()
        message = f"{self._name}: the recording stops here, because {reason}."
        warnings.warn(message, ZxWarning, stacklevel=2)

    def before_core(self, call: CoreCall) -> None:
        board, z = self._board, self._board.z
        if self._is_full:
            return self._end_early("it is as long as a file may be")
        is_last = isinstance(next(reversed(board.devices.values())), _InLog)
        if not is_last or board.devices.get(self._log.name) is not self._log:
            others = [it for it in board.devices.values() if it.name != self._log.name]
            board.connect([*others, self._log])
        if self._left_as != self._looks() or self._memory_left != board.store.data:
            self._end_stretch()
        if not self._start and self._can_start:
            self._start_stretch()
        z.frame_deadline = min(z.frame_deadline, z.frame_count + 1)
        if self._is_int_active or z.nmi_pending:
            z.deadline = min(z.deadline, board.tstates + 1)
        self._call_began = board.tstates, z.frame_count, fetch_count(z), self._log.state.count

    def after_core(self) -> None:
        if self._has_ended:
            return
        self._is_frame_overdue |= self._board.z.frame_count != self._call_began[1]
        if self._start:
            self._note_call()
        self._left_as, self._memory_left[:] = self._looks(), self._board.store.data

    def _note_call(self) -> None:
        z = self._board.z
        began, _, start_fetches, start_ins = self._call_began
        self._fetches += fetch_count(z) - start_fetches
        self._ins += self._log.since(start_ins)
        if fetch_count(z) == start_fetches and self._board.tstates > began:  # so it was INT
            self._end_frame()
            if began in (z.iff2_copied_at, z.int_refused_at):
                self._end_stretch()  # players disagree about INT after LD A,I, LD A,R and EI
        elif self._is_frame_overdue and self._ignores_int:
            self._end_frame()  # a player ends each frame with INT, which is harmless only now
        elif self._fetches > contents.MOST_FETCHES - _MOST_FETCHES_IN_A_CALL:
            self._end_stretch()
            self._is_frame_overdue = True  # so the next starts at once

    def _looks(self) -> object:
        """All but the memory that decides what the CPU does next."""
        z = self._board.z
        paging = z.read_offsets.tobytes(), z.port_7ffd, z.port_1ffd, z.port_ff
        return capture_registers(z), z.nmi_pending, z.epoch, z.t, paging

    @property
    def _can_start(self) -> bool:
        """Players know no NMI, and they disagree about whether INT follows a later snapshot.

        So that waits until INT would make no difference, which is so once the next is taken.
        """
        z = self._board.z
        cannot_wait = not self._stretches or self._is_frame_overdue  # a program may miss INT
        is_wanted = cannot_wait and not self._is_int_active
        return not z.nmi_pending and (is_wanted or self._ignores_int)

    @property
    def _ignores_int(self) -> bool:
        z = self._board.z
        return not z.iff1 or bool(z.port_ff & _INT_MASKED)

    @property
    def _is_int_active(self) -> bool:
        z = self._board.z
        is_time = z.pace.is_int_due if z.pace.is_counted else z.t < z.interrupt_tstates
        return bool(is_time) and not z.port_ff & _INT_MASKED

    @property
    def _is_full(self) -> bool:
        return (
            self._frame_count + 2 > contents.MOST_FRAMES
            or 2 * len(self._stretches) + 5 > contents.MOST_BLOCKS
            or self._size_bytes + _SPARE_BYTES > contents.MOST_UNPACKED_BYTES
        )

    def _start_stretch(self) -> None:
        snapshot = plain_snapshot(self._board)
        file = SnapshotFile("szx", write_szx(snapshot))
        self._start = Stretch(file, snapshot.frame_tstates, ())
        self._size_bytes += len(file.data)
        self._is_frame_overdue = False

    def _end_frame(self) -> None:
        if self._fetches:
            self._frames.append(InputFrame(self._fetches, self._ins))
            self._frame_count += 1
            self._size_bytes += _FRAME_HEADER_BYTES + len(self._ins)
        self._fetches, self._ins, self._is_frame_overdue = 0, b"", False

    def _end_stretch(self) -> None:
        self._end_frame()
        if self._start and self._frames:
            self._stretches.append(self._start._replace(frames=tuple(self._frames)))
        self._start, self._frames = None, []
