"""Booting the ROM and typing what loads a tape, as a user would."""

import zlib
from dataclasses import replace
from typing import TYPE_CHECKING

from zxemu.basic.areas import AREAS
from zxemu.errors import FormatError
from zxemu.firmware.editor import NO_ERROR, Landmark, run_to_landmark
from zxemu.firmware.typist import Typist
from zxemu.formats.tape.blocks import DataBlock, Zx8xBlock
from zxemu.formats.tape.contents import NO_AUTOSTART, Header, Kind, Tape, programs, rom_blocks
from zxemu.formats.tape.zx8x import LAYOUTS
from zxemu.models import MODELS, Paging

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_STACK_BYTES = 16  # what LOAD itself needs at the top of a ZX80's or ZX81's RAM
_ZX81_D_FILE, _ZX81_NXTLIN = 0x03, 0x20  # offsets in an image
_ZX80_LOAD, _ZX80_LOADED = 0x0206, 0x0283
_ZX80_LONGEST_LOAD_SECONDS = 1200
_KEY_SCAN_TSTATES = 2000
# The +3 tries its disk drive for seconds first, and the ZX81 checks a line slowly.
_SLOWLY_REACHED_LOADERS = {
    "plus3": Landmark(0x0556, "140815f3"),
    "zx81": Landmark(0x0340, "cda803"),
}
_LONGEST_SECONDS_TO_LOADER = 20
# "The Amazing Active Display" circulates with leftover variables. After GO TO 1 they grow over its
# machine code.
_CRCS_OF_PROGRAMS_THAT_NEED_RUN = (0x91FA979D,)


def check_tape_suits(zx: "Machine", tape: Tape, name: str) -> None:
    first, spec = next(rom_blocks(tape), None), zx._spec
    if isinstance(first, DataBlock) and spec.family.name == "zx8x":
        raise FormatError(f"{name}: is a Spectrum tape, which a {spec.title} cannot load.")
    if not isinstance(first, Zx8xBlock):
        return
    if first.model != spec.dialect:
        raise FormatError(
            f"{name}: is a {MODELS[first.model].title} program, which a {spec.title} cannot load. "
            f"Use the model {first.model}."
        )
    needed_bytes = LAYOUTS[first.model].origin - 0x4000 + len(first.data) + _STACK_BYTES
    ram_k = zx._hardware.z.ram_k
    if needed_bytes > ram_k * 1024:
        enough_k = next((k for k in spec.ram_sizes_k if k * 1024 >= needed_bytes), None)
        cure = f"Use --ram {enough_k}." if enough_k else "That is more than can be fitted."
        raise FormatError(
            f"{name}: needs {enough_k or -(-needed_bytes // 1024)}K of RAM ({needed_bytes} bytes), "
            f"and this {spec.title} has {ram_k}K. {cure}"
        )


def without_autostart(tape: Tape) -> Tape:
    blocks = list(tape.blocks)
    for index, block in enumerate(blocks):
        if isinstance(block, Zx8xBlock) and block.model == "zx81":
            image = bytearray(block.data)
            image[_ZX81_NXTLIN : _ZX81_NXTLIN + 2] = image[_ZX81_D_FILE : _ZX81_D_FILE + 2]
            blocks[index] = replace(block, data=bytes(image))
            break
        header = Header.parse(block.data) if isinstance(block, DataBlock) else None
        if isinstance(block, DataBlock) and header and header.kind == Kind.PROGRAM:
            blocks[index] = replace(block, data=replace(header, parameter1=NO_AUTOSTART).encode())
            break
    return Tape(blocks, tape.model)


def boot(zx: "Machine") -> None:
    """Reset, and run until the ROM asks for a key."""
    zx.release_keys()
    zx.reset()
    zx.run(frames=2)  # so that nothing is judged by what ran before
    zx._run_frames_of(Typist(zx._hardware).wait_until_wanted())


def enter_load(zx: "Machine", tape: Tape, autorun: bool) -> None:
    if zx._spec.dialect == "zx80":
        _load_zx80(zx, tape, autorun)
        return
    if zx._spec.family.name == "zx8x":
        zx.type('j""')
    elif not _starts_with_code(tape):
        zx.type("" if zx._spec.dialect == "128k" else 'j""')  # the menu starts at its Loader
    else:
        from_tape = 'LOAD "t:": ' if zx._spec.paging == Paging.AMSTRAD else ""
        zx.basic.enter(from_tape + 'LOAD ""CODE' + (': LOAD ""' if programs(tape) else ""))
        return
    _tap_enter(zx)
    if loader := _SLOWLY_REACHED_LOADERS.get(zx.model):
        run_to_landmark(zx, [loader], zx.tstates + _LONGEST_SECONDS_TO_LOADER * zx.clock_hz)
    if zx._spec.has_disk_controller:
        # The Loader leaves "Drive not ready" set, which would stop the program at an INPUT LINE.
        zx.memory[AREAS["128k"].error_number] = NO_ERROR


def _starts_with_code(tape: Tape) -> bool:
    blocks = (block for block in rom_blocks(tape) if isinstance(block, DataBlock))
    first = next(filter(None, (Header.parse(block.data) for block in blocks)), None)
    return first is not None and first.kind == Kind.CODE


def _tap_enter(zx: "Machine") -> None:
    """Let go as soon as the ROM has the key, or a program that loads at once would see it."""
    zx._run_frames_of(Typist(zx._hardware).wait_until_wanted())
    zx.key_down("ENTER")
    if zx._spec.family.name == "spectrum":
        zx.run(tstates=_KEY_SCAN_TSTATES)
    else:
        zx.run(frames=2)
    zx.key_up("ENTER")


def _load_zx80(zx: "Machine", tape: Tape, autorun: bool) -> None:
    """A ZX80 program never starts by itself. RUN would clear the variables saved with it."""
    zx.type("w")
    found = programs(tape)
    if not autorun or not found:
        _tap_enter(zx)
        return
    zx._run_frames_of(Typist(zx._hardware).wait_until_wanted())
    zx.key_down("ENTER")
    zx._run_to([_ZX80_LOAD], 1)
    zx.key_up("ENTER")
    if zx._run_to([_ZX80_LOADED], _ZX80_LONGEST_LOAD_SECONDS):
        zx.run(frames=2)
        needs_run = zlib.crc32(found[0].program) in _CRCS_OF_PROGRAMS_THAT_NEED_RUN
        zx.type("g1" if found[0].variables and not needs_run else "r")
        _tap_enter(zx)
