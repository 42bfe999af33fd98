"""ZX80 and ZX81 program files: .o and .80, .p and .81, and .p81, which keeps the name."""

from pathlib import PurePath

from zxemu.formats.faults import fault, warn
from zxemu.formats.tape import zx8x
from zxemu.formats.tape.contents import Tape, Zx8xBlock
from zxemu.formats.tape.rom_blocks import is_silence, rom_block_at
from zxemu.formats.text import count_of, zx81_codes, zx81_tape_name


def read_o(data: bytes) -> Tape:
    return Tape([zx8x.read_image(data, "zx80")], "zx80")


def read_p(data: bytes, name: str) -> Tape:
    """The file has no name inside, so LOAD "NAME" finds it by the file's own."""
    codes = zx81_codes(PurePath(name).stem.strip())[:32]
    return Tape([zx8x.read_image(data, "zx81", codes and zx81_tape_name(codes))], "zx81")


def read_p81(data: bytes) -> Tape:
    return Tape(zx8x.read_named_images(data), "zx81")


def write_o(tape: Tape) -> bytes:
    return _programs_kept(tape, "zx80", ".o", at_most=1)[0].data


def write_p(tape: Tape) -> bytes:
    return _programs_kept(tape, "zx81", ".p", at_most=1)[0].data


def write_p81(tape: Tape) -> bytes:
    return b"".join(block.tape_bytes for block in _programs_kept(tape, "zx81", ".p81"))


def _programs_kept(
    tape: Tape, model: zx8x.Zx8xModel, suffix: str, at_most: int | None = None
) -> list[Zx8xBlock]:
    found = (rom_block_at(tape.blocks, index) for index in range(len(tape.blocks)))
    kept = [f[0] for f in found if f and isinstance(f[0], Zx8xBlock) and f[0].model == model]
    if not kept:
        raise fault(f"{suffix} holds a {model.upper()} program, and this tape has none.")
    kept = kept[:at_most]
    if lost := sum(not is_silence(block) for block in tape.blocks) - len(kept):
        warn(f"{suffix} loses the tape's other {count_of(lost, 'block')}. A .tzx keeps everything.")
    return kept
