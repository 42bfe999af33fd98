"""WAV recordings of tapes. The standard library's reader knows neither floats nor cut files."""

import struct
from dataclasses import dataclass

import numpy as np

from zxemu.formats.binary import Cursor, counted
from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.files.csw import checked_rate
from zxemu.formats.tape.hearing.edges import Samples, find_pulses, loudness
from zxemu.formats.tape.hearing.listening import tape_of_pulses
from zxemu.formats.tape.playing.rendering import MAX_HOURS, rate_for, render
from zxemu.formats.tape.steering import MAX_WAV_BYTES

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_TYPES = {
    (_PCM, 1): "u1", (_PCM, 2): "<i2", (_PCM, 3): "<i4", (_PCM, 4): "<i4",
    (_FLOAT, 4): "<f4", (_FLOAT, 8): "<f8",
}  # fmt: skip
_MAX_CHUNKS = 1000
_MAX_CHANNELS = 8
_UNKNOWN_SIZES = (0, 0x7FFF_FFFF, 0xFFFF_FFFF)  # left by a recorder that wrote to a pipe
_LOW_AND_HIGH = np.array([0x20, 0xE0], np.uint8)


@dataclass(frozen=True)
class _Channel:
    """One channel of the file, converted a slice at a time."""

    raw: np.ndarray

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, span: slice) -> Samples:
        raw = self.raw[span]
        if raw.dtype.kind == "f":
            with np.errstate(invalid="ignore"):
                raw = np.clip(np.nan_to_num(raw), -1e9, 1e9)
        return np.asarray(raw, np.float32)


def read_wav(data: bytes) -> Tape:
    cursor = Cursor(data, "its header")
    if cursor.take(12)[8:] != b"WAVE":
        raise fault("is a RIFF file, but not a WAV recording.")
    layout = b""
    for _ in range(_MAX_CHUNKS):
        tag, size = cursor.fields("4sI")
        if tag == b"data" and layout:
            break
        body = cursor.take(size + size % 2)
        layout = body if tag == b"fmt " else layout
    else:
        raise damaged("it has no sound in it")
    if size in _UNKNOWN_SIZES:
        size = cursor.remaining
    elif size > cursor.remaining:
        warn("it is cut off. Kept the sound that is there.")
    rate_hz, channels = _channels(layout, data, cursor.offset, min(size, cursor.remaining))
    if len(channels[0]) > MAX_HOURS * 3600 * rate_hz:
        raise fault(f"is longer than the limit of {MAX_HOURS} hours. Split it into its sides.")
    # Mixing could cancel the signal, as the two heads of a stereo deck are rarely in phase.
    loudest = max(channels, key=lambda channel: loudness(channel, rate_hz))
    lengths, level = find_pulses(loudest, rate_hz)
    if len(lengths) < 2:
        raise fault("is silent: there is no tape signal in it.")
    return tape_of_pulses(lengths, rate_hz, level)


def _channels(layout: bytes, data: bytes, start: int, size: int) -> tuple[int, list[_Channel]]:
    coding, count, rate_hz, frame_bytes = Cursor(layout, "its header").fields("HHI4xH")
    if coding == _EXTENSIBLE:
        coding = Cursor(layout, "its header", 24).number(2)
    if not 1 <= count <= _MAX_CHANNELS or (coding, frame_bytes / count) not in _TYPES:
        raise fault("is a kind of WAV that zxemu cannot read. Convert it to 16-bit PCM.")
    width = frame_bytes // count
    if size < frame_bytes:
        raise damaged("it has no sound in it")
    first = start - (width == 3)  # a 24-bit sample is read with the byte before it as its lowest
    shape = (size // frame_bytes,)
    views = (
        np.ndarray(shape, _TYPES[coding, width], data, first + n * width, (frame_bytes,))
        for n in range(count)
    )
    return checked_rate(rate_hz), [_Channel(view) for view in views]


def write_wav(tape: Tape) -> bytes:
    """8-bit mono, as a square wave."""
    rate_hz = rate_for(tape)
    lengths, level = render(tape, rate_hz)
    if lengths.sum(dtype=np.int64) > MAX_WAV_BYTES - 64:
        raise fault("would be larger than the limit of 1 GiB. Write a .csw instead.")
    samples = np.repeat(_LOW_AND_HIGH[(np.arange(len(lengths)) + level) & 1], lengths).tobytes()
    layout = struct.pack("<HHIIHH", _PCM, 1, rate_hz, rate_hz, 1, 8)
    head = b"WAVEfmt " + counted(layout, 4) + b"data" + struct.pack("<I", len(samples))
    padding = bytes(len(samples) % 2)
    size = struct.pack("<I", len(head) + len(samples) + len(padding))
    return b"".join([b"RIFF", size, head, samples, padding])
