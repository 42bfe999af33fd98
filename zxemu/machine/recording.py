"""Recording a run as an animated GIF, as WAV sound or as RZX input, in emulated time."""

from __future__ import annotations

import io
import wave
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from zxemu.arguments import file_name
from zxemu.board.observers import CoreCall, EachFrame
from zxemu.errors import UsageError, ZxError
from zxemu.files import FilePath, check_writable, write_file

if TYPE_CHECKING:
    from zxemu.board.board import Board
    from zxemu.board.frame import Frame

# A GIF counts delays in centiseconds, and viewers slow a delay of 1 down to 10.
_SHORTEST_DELAY_CS = 2
_LONGEST_DELAY_CS = 0xFFFF
_GIF_COLOURS = 256


class Rates(Protocol):
    """What a recorder asks of a machine."""

    @property
    def clock_hz(self) -> int: ...

    @property
    def sample_rate(self) -> int: ...


class Recorder(ABC):
    """Takes frames with `add`, and writes its file on `close`."""

    def __init__(self, file: FilePath) -> None:
        self.file = Path(file)
        self._folder = self.file.absolute().parent  # the current one may change meanwhile

    @abstractmethod
    def add(self, frame: Frame) -> None: ...

    def follow(self, board: Board) -> None:  # noqa: B027
        """The frames that come next are this machine's."""

    @abstractmethod
    def _encode(self) -> bytes: ...

    def abandon(self) -> None:  # noqa: B027
        """Stop, and write nothing."""

    def close(self) -> None:
        file = self.file if self.file.is_absolute() else self._folder / self.file.name
        write_file(file, self._encode())


class _WavRecorder(Recorder):
    def __init__(self, file: FilePath, machine: Rates) -> None:
        super().__init__(file)
        self._sample_rate = machine.sample_rate
        self._channels = 1
        self._samples = bytearray()

    def add(self, frame: Frame) -> None:
        self._channels = frame.audio.ndim  # stereo comes as two columns
        self._samples += frame.audio.tobytes()

    def _encode(self) -> bytes:
        stream = io.BytesIO()
        with wave.open(stream, "wb") as sound:
            sound.setparams((self._channels, 2, self._sample_rate, 0, "NONE", ""))
            sound.writeframes(self._samples)
        return stream.getvalue()


def _in_gif_colours(frame: Frame) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Its image and palette. Of too many colours, the rarest become the nearest of the rest."""
    if len(frame.palette) <= _GIF_COLOURS:
        return frame.image, frame.palette
    counts = np.bincount(frame.image.ravel(), minlength=len(frame.palette))
    kept = frame.palette[np.sort(np.argsort(-counts, kind="stable")[:_GIF_COLOURS])]
    used, indices = np.flatnonzero(counts), np.zeros(len(counts), np.uint8)
    indices[used] = ((frame.palette[used, None].astype(int) - kept) ** 2).sum(2).argmin(1)
    return indices.take(frame.image), kept


@dataclass
class _Still:
    start_cs: int
    shape: tuple[int, ...]
    packed: bytes
    palette: bytes

    def pixels(self, height: int, width: int) -> NDArray[np.uint8]:
        image = np.frombuffer(zlib.decompress(self.packed), np.uint8).reshape(self.shape)
        if self.shape == (height, width):
            return image
        image = image.repeat(height // self.shape[0], 0).repeat(width // self.shape[1], 1)
        lacking = height - len(image)  # a Next can change to 60 Hz, which has less border
        return np.pad(image, ((lacking // 2, lacking - lacking // 2), (0, 0)), "edge")


class _GifRecorder(Recorder):
    """Encodes at the end, since one Timex 512-pixel frame doubles the size of them all."""

    def __init__(self, file: FilePath, machine: Rates) -> None:
        super().__init__(file)
        self._clock_hz = machine.clock_hz
        self._tstates = 0
        self._stills: list[_Still] = []
        self._shown = (b"", b"")

    @property
    def _now_cs(self) -> int:
        return round(self._tstates * 100 / self._clock_hz)

    def add(self, frame: Frame) -> None:
        shown_cs = self._now_cs - self._stills[-1].start_cs if self._stills else _LONGEST_DELAY_CS
        if shown_cs >= _SHORTEST_DELAY_CS:
            shown = frame.image.tobytes(), frame.palette.tobytes()
            if shown != self._shown or shown_cs > _LONGEST_DELAY_CS // 2:
                self._shown = shown
                image, palette = _in_gif_colours(frame)
                packed = zlib.compress(image.tobytes(), 1)
                self._stills.append(_Still(self._now_cs, image.shape, packed, palette.tobytes()))
        self._tstates += frame.tstates

    def _encode(self) -> bytes:
        # Pillow's `save_all` would hold every frame unpacked in memory at once.
        from PIL import GifImagePlugin, Image

        if not self._stills:
            raise ZxError(f"{self.file}: was not written, because no frame was run.")
        height, width = max(still.shape for still in self._stills)
        canvas = Image.new("P", (width, height))
        first_palette = self._stills[0].palette
        canvas.putpalette(first_palette)
        parts, _ = GifImagePlugin.getheader(canvas, info={"loop": 0, "optimize": False})
        ends_cs = [still.start_cs for still in self._stills[1:]] + [self._now_cs]
        before, palette_before = np.zeros((height, width), np.uint8), b""
        for still, end_cs in zip(self._stills, ends_cs, strict=True):
            pixels = still.pixels(height, width)
            box = (0, 0, width, height)  # new colours change pixels whose indices are the same
            if still.palette == palette_before:
                box = Image.fromarray(pixels ^ before).getbbox() or (0, 0, 1, 1)
            left, top, right, bottom = box
            patch = Image.fromarray(pixels[top:bottom, left:right])
            patch.putpalette(still.palette)
            delay_ms = 10 * max(end_cs - still.start_cs, _SHORTEST_DELAY_CS)
            parts += GifImagePlugin.getdata(
                patch,
                (left, top),
                duration=delay_ms,
                disposal=1,
                include_color_table=still.palette != first_palette,
            )
            before, palette_before = pixels, still.palette
        return b"".join([*parts, b";"])


class _RzxRecorder(Recorder):
    """It watches the board itself, from now until it is closed."""

    def __init__(self, file: FilePath, board: Board) -> None:
        from zxemu.board.replay_recorder import ReplayRecorder

        super().__init__(file)
        self._recorder = ReplayRecorder(board, str(file))

    def add(self, frame: Frame) -> None:
        pass

    def follow(self, board: Board) -> None:
        self._recorder.follow(board)

    def abandon(self) -> None:
        self._recorder.finish()

    def _encode(self) -> bytes:
        from zxemu.formats.replay.rzx import write_rzx

        replay = self._recorder.finish()
        if not replay.stretches:
            raise ZxError(f"{self.file}: was not written, because nothing was run.")
        return write_rzx(replay)


def open_recorder(file: FilePath, machine: Rates, board: Board | None = None) -> Recorder:
    """A recorder of the kind that the file's extension names. RZX needs the machine's board."""
    path = Path(file)
    if path.suffix.lower() not in (".gif", ".wav", ".rzx"):
        raise UsageError(f"{file}: cannot be recorded to. Name a .gif or a .wav file, or a .rzx.")
    if not path.parent.is_dir():  # said now, not after a long recording
        raise ZxError(f"{file}: cannot be written: there is no folder {path.parent}.")
    check_writable(file)
    if path.suffix.lower() == ".rzx":
        assert board
        return _RzxRecorder(path, board)
    kind = _GifRecorder if path.suffix.lower() == ".gif" else _WavRecorder
    return kind(path, machine)


@contextmanager
def record(board: Board, machine: Rates, *files: FilePath) -> Iterator[None]:
    """Record whatever runs inside the block. The files are written even if it raises."""
    if not files:
        raise UsageError("record needs the name of a .gif or a .wav file, or a .rzx, or several.")
    recorders = []
    with ExitStack() as if_one_is_refused:
        for file in files:
            recorders.append(open_recorder(file_name(file), machine, board))
            if_one_is_refused.callback(recorders[-1].abandon)
        if_one_is_refused.pop_all()
    take = _Take(board, recorders)
    board.outside.observers.append(take)
    try:
        yield
    except BaseException:
        with suppress(ZxError):  # which must not hide what went wrong in the block
            take.finish()
        raise
    take.finish()


class _Take(EachFrame):
    """Hands on each frame, cut to the part of it that ran while this was watching."""

    def __init__(self, board: Board, recorders: list[Recorder]) -> None:
        super().__init__(self._add_frame)
        self._board, self._recorders = board, recorders
        self._is_first_frame = True
        self._call_start_tstates = 0
        self._pending_tstates = 0  # run since a frame was last handed on

    # Time is summed call by call, since loading a snapshot sets the machine's clock.

    def before_core(self, call: CoreCall) -> None:
        super().before_core(call)
        self._call_start_tstates = self._board.tstates

    def after_core(self) -> None:
        self._pending_tstates += self._board.tstates - self._call_start_tstates

    def finish(self) -> None:
        self._board.outside.observers.remove(self)
        with ExitStack() as closing:  # one file's trouble does not lose the others
            for recorder in self._recorders:
                closing.callback(recorder.close)
            if self._pending_tstates:
                self._add_unfinished_frame()

    def _add_frame(self) -> None:
        frame = self._board.last_frame()
        missed_tstates = frame.tstates - self._pending_tstates if self._is_first_frame else 0
        self._hand_on(frame, max(missed_tstates, 0), frame.tstates)

    def _add_unfinished_frame(self) -> None:
        """Only a whole frame can be seen and heard, so a copy of the machine finishes it."""
        twin = self._board.fork()
        frame = twin.next_frame()
        end_tstates = min(self._board.frame_tstates, frame.tstates)
        self._hand_on(frame, max(end_tstates - self._pending_tstates, 0), end_tstates)

    def _hand_on(self, frame: Frame, start_tstates: int, end_tstates: int) -> None:
        first, last = (len(frame.audio) * t // frame.tstates for t in (start_tstates, end_tstates))
        part = replace(frame, audio=frame.audio[first:last], tstates=end_tstates - start_tstates)
        for recorder in self._recorders:
            recorder.add(part)
        self._is_first_frame, self._pending_tstates = False, 0
