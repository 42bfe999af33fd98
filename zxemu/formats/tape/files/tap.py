"""The .tap format: each block's length, then its bytes."""

from collections.abc import Iterable

from zxemu.formats.binary import Cursor, CutOff, counted, word_at
from zxemu.formats.faults import GET_ANOTHER_COPY, fault, warn
from zxemu.formats.tape.contents import DataBlock, Tape
from zxemu.formats.tape.header import Header, checksum
from zxemu.formats.tape.steering import check_block_count
from zxemu.formats.text import count_of


def is_tap(data: bytes) -> bool:
    """Whether it starts with a sound header, or is a chain of blocks of which most are sound."""
    first = data[2 : 2 + word_at(data, 0)]
    if Header.parse(first) and not checksum(first):
        return True
    cursor, sound, unsound = Cursor(data, "a block"), 0, 0
    try:
        while not cursor.at_padding and sound + unsound < 1000:
            block = cursor.counted(2)
            sound, unsound = (sound + 1, unsound) if _is_sound(block) else (sound, unsound + 1)
    except CutOff:
        return False
    return sound > unsound


def read_tap(data: bytes) -> Tape:
    cursor = Cursor(data, "a block")
    blocks: list[DataBlock] = []
    while _has_block(cursor):
        check_block_count(len(blocks) + 1)
        try:
            blocks.append(DataBlock(cursor.counted(2)))
        except CutOff:
            if not any(_is_sound(block.data) or Header.parse(block.data) for block in blocks):
                cause = "is cut off, or is not a tape: it has no whole block."
                raise fault(f"{cause} {GET_ANOTHER_COPY}") from None
            warn_of_cut(len(blocks))
            return Tape(blocks)
    warn_of_padding(cursor.remaining)
    return Tape(blocks)


def write_tap(blocks: Iterable[DataBlock]) -> bytes:
    try:
        return b"".join(counted(block.data, 2) for block in blocks)
    except OverflowError:
        raise fault("a .tap block holds at most 65535 bytes. Write a .tzx instead.") from None


def warn_of_cut(whole_blocks: int) -> None:
    warn(f"its last block is cut off. Kept the {count_of(whole_blocks, 'block')} before it.")


def warn_of_padding(size_bytes: int) -> None:
    if size_bytes:
        warn(f"ignored {count_of(size_bytes, 'byte')} of padding after the last block.")


def _has_block(cursor: Cursor) -> bool:
    """Two zeros at the very end are an empty block; more are padding."""
    return not cursor.at_padding or (cursor.remaining == 2 and cursor.data.endswith(b"\0\0"))


def _is_sound(block: bytes) -> bool:
    return len(block) >= 2 and not checksum(block) and any(block)


def whole_part_of_tap(data: bytes) -> bytes:
    """The file without its padding, ready to be added to. One that is cut off is refused."""
    cursor = Cursor(data, "a block, so nothing can be added to it")
    while _has_block(cursor):
        cursor.counted(2)
    return data[: cursor.offset]
