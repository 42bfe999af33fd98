"""The RZX input recording format, versions 0.12 and 0.13. Signatures are not checked."""

import struct
import zlib
from collections.abc import Iterator

from zxemu.formats.binary import Cursor, CutOff, inflate
from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.replay.contents import (
    MOST_BLOCKS,
    MOST_FRAMES,
    MOST_UNPACKED_BYTES,
    InputFrame,
    Replay,
    SnapshotFile,
    Stretch,
)
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.snapshot.sna import read_sna
from zxemu.formats.snapshot.szx import read_szx
from zxemu.formats.snapshot.z80 import read_z80
from zxemu.formats.text import printable

SIGNATURE = b"RZX!"

_OLDEST_VERSION, _VERSION = (0, 12), (0, 13)
_CREATOR, _SNAPSHOT, _INPUT = 0x10, 0x30, 0x80
_BLOCK_HEADER = struct.Struct("<BI")  # the length counts these five bytes
_FRAME_HEADER = struct.Struct("<HH")
_EXTERNAL = _ENCRYPTED = 1  # in a snapshot's flags, and in an input block's
_COMPRESSED = 2
_SAME_INS = 0xFFFF  # in place of their number
_CREATOR_BYTES = 20
_SNAPSHOT_READERS = {"sna": read_sna, "z80": read_z80, "szx": read_szx}


def read_snapshot(file: SnapshotFile) -> Snapshot:
    return _SNAPSHOT_READERS[file.format](file.data)


def read_rzx(data: bytes) -> Replay:
    cursor = Cursor(data, "its header")
    major, minor = cursor.fields("4x2B4x")
    if major > _VERSION[0] or (major, minor) < _OLDEST_VERSION:
        raise fault(f"is RZX version {major}.{minor}, and zxemu knows 0.12 and 0.13.")
    reader = _Reader()
    readers = {_CREATOR: reader.creator_block, _SNAPSHOT: reader.snapshot_block}
    readers[_INPUT] = reader.input_block
    try:
        for kind, body in _blocks(cursor):
            if kind in readers:
                cursor.inside(body, readers[kind])
    except CutOff:
        if not reader.stretches:
            raise
        warn("its last block is cut off. Kept what comes before it.")
    if not reader.stretches:
        raise fault("is a recording with no frames in it.")
    if not (first := reader.stretches[0].snapshot):
        raise fault("does not hold the snapshot that it starts from, so zxemu cannot play it.")
    return Replay(read_snapshot(first).model, reader.creator, tuple(reader.stretches))


def _blocks(cursor: Cursor) -> Iterator[tuple[int, bytes]]:
    cursor.what, count = "a block", 0
    while not cursor.at_padding:
        if (count := count + 1) > MOST_BLOCKS:
            raise fault(f"has more than the limit of {MOST_BLOCKS:,} blocks.")
        kind, size_bytes = cursor.fields("BI")
        if size_bytes < _BLOCK_HEADER.size:
            raise damaged("a block is shorter than its own header")
        yield kind, cursor.take(size_bytes - _BLOCK_HEADER.size)


class _Reader:
    def __init__(self) -> None:
        self.creator = ""
        self.stretches: list[Stretch] = []
        self._snapshot: SnapshotFile | None = None  # that awaits its frames
        self._frame_count = self._unpacked_bytes = 0

    def creator_block(self, body: Cursor) -> None:
        name = body.take(_CREATOR_BYTES).partition(b"\0")[0]
        self.creator = printable(name.decode("ascii", "ignore")).strip()[:_CREATOR_BYTES]

    def snapshot_block(self, body: Cursor) -> None:
        flags, suffix = body.fields("I4s4x")
        kind = suffix.partition(b"\0")[0].decode("ascii", "ignore").lower()
        if flags & _EXTERNAL:
            raise fault("names a snapshot that it does not hold, so zxemu cannot play it.")
        if kind not in _SNAPSHOT_READERS:
            raise fault(f"holds a {kind!r} snapshot, and zxemu knows only sna, z80 and szx there.")
        self._snapshot = SnapshotFile(kind, self._unpack(body, flags, "a snapshot"))

    def input_block(self, body: Cursor) -> None:
        count, start_tstates, flags = body.fields("IxII")
        if flags & _ENCRYPTED:
            raise fault("is encrypted for a competition, and only its judges can play it.")
        self._frame_count += count
        if self._frame_count > MOST_FRAMES:
            raise fault(f"has more than the limit of {MOST_FRAMES:,} frames.")
        if count:
            frames = tuple(_frames(self._unpack(body, flags, "a block of frames"), count))
            self.stretches.append(Stretch(self._snapshot, start_tstates, frames))
            self._snapshot = None

    def _unpack(self, body: Cursor, flags: int, what: str) -> bytes:
        data = body.rest()
        data = inflate(data, what, MOST_UNPACKED_BYTES) if flags & _COMPRESSED else data
        self._unpacked_bytes += len(data)
        if self._unpacked_bytes > MOST_UNPACKED_BYTES:
            raise fault(f"unpacks to more than the limit of {MOST_UNPACKED_BYTES:,} bytes.")
        return data


def _frames(data: bytes, count: int) -> Iterator[InputFrame]:
    offset, ins = 0, b""
    for _ in range(count):
        start = offset + _FRAME_HEADER.size
        if start > len(data):
            raise damaged("a block has fewer frames than it says")
        fetches, in_count = _FRAME_HEADER.unpack_from(data, offset)
        offset = start
        if in_count != _SAME_INS:
            offset += in_count
            ins = data[start:offset]
        yield InputFrame(fetches, ins)
    if offset > len(data):
        raise damaged("a block's last frame is cut off")


def write_rzx(replay: Replay) -> bytes:
    creator = replay.creator.encode("ascii", "ignore")
    blocks = [(_CREATOR, struct.pack(f"<{_CREATOR_BYTES}sHH", creator, 1, 0))]
    for snapshot, start_tstates, frames in replay.stretches:
        if snapshot:
            header = struct.pack("<I4sI", _COMPRESSED, snapshot.format.encode(), len(snapshot.data))
            blocks.append((_SNAPSHOT, header + zlib.compress(snapshot.data)))
        header = struct.pack("<IxII", len(frames), start_tstates, _COMPRESSED)
        blocks.append((_INPUT, header + zlib.compress(b"".join(_packed_frames(frames)))))
    parts = (_BLOCK_HEADER.pack(kind, _BLOCK_HEADER.size + len(it)) + it for kind, it in blocks)
    return SIGNATURE + struct.pack("<2B4x", *_VERSION) + b"".join(parts)


def _packed_frames(frames: tuple[InputFrame, ...]) -> Iterator[bytes]:
    last_ins = b""
    for fetches, ins in frames:
        if ins and ins == last_ins:
            yield _FRAME_HEADER.pack(fetches, _SAME_INS)
        else:
            yield _FRAME_HEADER.pack(fetches, len(ins)) + ins
        last_ins = ins
