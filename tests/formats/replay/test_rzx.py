"""Reading and writing RZX files. The blocks here are laid out by hand, from the specification."""

import random
import struct
import warnings
import zlib

import pytest

from zxemu import FormatError, ZxWarning
from zxemu.formats.replay.contents import InputFrame, Replay, SnapshotFile, Stretch
from zxemu.formats.replay.rzx import read_rzx, write_rzx

HEADER = b"RZX!\x00\x0d" + bytes(4)
SNA = bytes(23) + b"\x00\x80\x01\x07" + bytes(0xC000)
FRAMES = b"\x10\x27\x02\x00\xbf\xfe" + b"\x11\x27\xff\xff" + b"\x03\x00\x00\x00"


def block(kind, body):
    return struct.pack("<BI", kind, 5 + len(body)) + body


def snapshot(flags=0, suffix=b"SNA", data=SNA):
    return block(0x30, struct.pack("<I4sI", flags, suffix, len(data)) + data)


def inputs(count=3, flags=0, data=FRAMES):
    return block(0x80, struct.pack("<IBII", count, 0, 20, flags) + data)


def test_blocks_are_read_in_order_and_unknown_ones_are_skipped():
    creator = block(0x10, b"Maker\0rubbish".ljust(24, b"\0"))
    packed = inputs(flags=2, data=zlib.compress(FRAMES))
    blocks = [creator, block(0x20, bytes(8)), snapshot(), inputs(0), inputs(), packed, snapshot()]
    replay = read_rzx(HEADER + b"".join(blocks))
    frames = ((10000, b"\xbf\xfe"), (10001, b"\xbf\xfe"), (3, b""))
    assert replay == Replay("48k", "Maker", ((("sna", SNA), 20, frames), (None, 20, frames)))
    assert replay.frame_count == 6


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ([snapshot()], "no frames"),
        ([inputs()], "does not hold the snapshot"),
        ([snapshot(flags=1), inputs()], "names a snapshot"),
        ([snapshot(suffix=b"sp"), inputs()], "'sp' snapshot"),
        ([snapshot(), inputs(flags=1)], "encrypted"),
        ([snapshot(), inputs(4)], "fewer frames"),
        ([snapshot(), inputs(1, data=FRAMES[:5])], "last frame is cut off"),
        ([snapshot(), inputs(2_000_001)], "limit of 2,000,000 frames"),
        ([block(0x21, b"")] * 20_001, "limit of 20,000 blocks"),
        ([b"\x80\x04\0\0\0"], "shorter than its own header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_played_is_refused(blocks, message):
    with pytest.raises(FormatError, match=message):
        read_rzx(HEADER + b"".join(blocks))


def test_the_limit_on_unpacking_is_for_the_whole_file():
    bomb = snapshot(flags=2, data=zlib.compress(bytes(1 << 20)))
    with pytest.raises(FormatError, match="limit of 62,914,560 bytes"):
        read_rzx(HEADER + bomb * 61)


def test_what_comes_before_a_cut_is_kept():
    with pytest.warns(ZxWarning, match="cut off"):
        assert read_rzx(HEADER + snapshot() + inputs() + inputs()[:-1]).frame_count == 3


@pytest.mark.parametrize("seed", range(20))
def test_what_is_written_reads_back(seed):
    chance = random.Random(seed)
    ins = [b"", b"\xff", chance.randbytes(9), bytes(0xFFFE)]

    def stretch(has_snapshot):
        count = chance.randint(1, 9)
        frames = (InputFrame(chance.getrandbits(16), chance.choice(ins)) for _ in range(count))
        file = SnapshotFile("sna", SNA) if has_snapshot else None
        return Stretch(file, chance.getrandbits(32), tuple(frames))

    replay = Replay("48k", "zxemu", tuple(stretch(chance.randint(0, n) == 0) for n in range(4)))
    assert read_rzx(write_rzx(replay)) == replay


def test_a_damaged_file_is_refused_or_else_can_be_written_again():
    chance, refusals = random.Random(1), 0
    whole = HEADER + snapshot(flags=2, data=zlib.compress(SNA)) + inputs() + inputs()
    for _ in range(500):
        data = bytearray(whole[: chance.choice([None, chance.randint(1, len(whole))])])
        data[chance.randrange(len(data))] = chance.getrandbits(8)
        with warnings.catch_warnings(action="ignore", category=ZxWarning):
            try:
                replay = read_rzx(bytes(data))
            except FormatError:
                refusals += 1
            else:
                assert read_rzx(write_rzx(replay)) == replay
    assert 0 < refusals < 500
