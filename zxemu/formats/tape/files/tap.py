"""The .tap format: each block's length, then its bytes."""

from zxemu.formats.binary import Cursor, CutOff, counted, word_at
from zxemu.formats.faults import GET_ANOTHER_COPY, fault, warn
from zxemu.formats.tape.contents import DataBlock, Tape, Zx8xBlock
from zxemu.formats.tape.header import Header, checksum
from zxemu.formats.tape.rom_blocks import is_silence, rom_block_at
from zxemu.formats.tape.steering import Stop, check_block_count, route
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


def write_tap(tape: Tape) -> bytes:
    blocks = _blocks_kept(tape)
    try:
        return b"".join(counted(block.data, 2) for block in blocks)
    except OverflowError:
        raise fault("a .tap block holds at most 65535 bytes. Write a .tzx instead.") from None


def _blocks_kept(tape: Tape) -> list[DataBlock]:
    kept: list[DataBlock] = []
    lost = retimed = stops = 0
    covered = range(0)
    for index in route(tape.blocks):
        block, found = tape.blocks[index], rom_block_at(tape.blocks, index)
        stops += isinstance(block, Stop)
        if found and isinstance(found[0], Zx8xBlock):
            raise fault(f".tap cannot hold a {found[0].model.upper()} program. Write a .tzx.")
        if found and isinstance(found[0], DataBlock):
            kept.append(found[0])
            covered = range(index, index + found[1])
        elif isinstance(block, DataBlock) and block.sync_tstates and block.last_byte_bits == 8:
            kept.append(block)
            retimed += 1
        elif index not in covered and not is_silence(block):
            lost += 1
    if lost and not kept:
        raise fault("nothing on this tape is in the ROM's form, as .tap needs. Write a .tzx.")
    losses = [
        f"the timing of {count_of(retimed, 'turbo block')}" * bool(retimed),
        f"{count_of(lost, 'block')} of other sound" * bool(lost),
        count_of(stops, "stop") * bool(stops),
    ]
    if any(losses):
        warn(f".tap loses {' and '.join(filter(None, losses))}. A .tzx keeps everything.")
    return kept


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


def extend_tap(data: bytes, tape: Tape) -> bytes:
    """The tape takes the place of any padding. A file that is cut off is refused."""
    cursor = Cursor(data, "a block, so nothing can be added to it")
    while _has_block(cursor):
        cursor.counted(2)
    return data[: cursor.offset] + write_tap(tape)
