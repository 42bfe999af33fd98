"""Booting the ROM and typing what loads a tape, as a user would."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from zxemu.basic.areas import AREAS
from zxemu.board.board import Board
from zxemu.errors import FormatError, UsageError
from zxemu.firmware.basic import Basic
from zxemu.firmware.editors.editor import NO_ERROR
from zxemu.firmware.keys import layout
from zxemu.firmware.known import firmware_of
from zxemu.firmware.landmarks import run_to_landmark
from zxemu.firmware.roms.sinclair48 import SINCLAIR_48
from zxemu.firmware.typist import Typist, run_frames_of
from zxemu.formats.tape.blocks import DataBlock, Zx8xBlock
from zxemu.formats.tape.contents import NO_AUTOSTART, Header, Kind, Tape, programs, rom_blocks
from zxemu.formats.tape.zx8x import LAYOUTS
from zxemu.models import MODELS, Model

_STACK_BYTES = 16  # what LOAD itself needs at the top of a ZX80's or ZX81's RAM
_ZX81_D_FILE, _ZX81_NXTLIN = 0x03, 0x20  # offsets in an image
_ZX80_LONGEST_LOAD_SECONDS = 1200
_KEY_SCAN_TSTATES = 2000
_LONGEST_SECONDS_TO_LOADER = 20
# "The Amazing Active Display" circulates with leftover variables. After GO TO 1 they grow over its
# machine code.
_CRCS_OF_PROGRAMS_THAT_NEED_RUN = (0x91FA979D,)


def check_tape_suits(board: Board, tape: Tape, name: str) -> None:
    first, model = next(rom_blocks(tape), None), board.model
    image = firmware_of(board).tape_routines.image
    is_upgraded = model.dialect != MODELS[model.name].dialect
    machine = model.title + (
        f" with the {MODELS[model.dialect].title}'s ROM" if is_upgraded else ""
    )
    if isinstance(first, DataBlock) and image:
        raise FormatError(f"{name}: is a Spectrum tape, which a {machine} cannot load.")
    if not isinstance(first, Zx8xBlock):
        return
    if first.model != image:
        cure = "Leave out --rom." if first.model == model.name else f"Use the model {first.model}."
        raise FormatError(
            f"{name}: is a {MODELS[first.model].title} program, which a {machine} cannot load. "
            + cure
        )
    needed_bytes = LAYOUTS[first.model].origin - 0x4000 + len(first.data) + _STACK_BYTES
    ram_k = board.ram_k
    if needed_bytes > ram_k * 1024:
        enough_k = next((k for k in model.ram_sizes_k if k * 1024 >= needed_bytes), None)
        cure = f"Use --ram {enough_k}." if enough_k else "That is more than can be fitted."
        raise FormatError(
            f"{name}: needs {enough_k or -(-needed_bytes // 1024)}K of RAM ({needed_bytes} bytes), "
            f"and this {model.title} has {ram_k}K. {cure}"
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


def boot(board: Board) -> None:
    """Reset, and run until the ROM asks for a key."""
    board.z.keys[:] = 0
    board.reset()
    board.run_frames(2)  # so that nothing is judged by what ran before
    run_frames_of(board, Typist(board).wait_until_wanted())


def check_has_usr0(model: Model) -> None:
    if model.dialect != "128k":
        raise UsageError(
            f"USR 0 mode is for the 128K Spectrums, not the {model.title}. Use the model 128k."
        )


def enter_usr0(board: Board) -> None:
    """Restart in 48 BASIC. Unlike the menu's way there, this leaves the paging unlocked."""
    Basic(board).enter("RANDOMIZE USR 0")
    Basic(board).wait_for_prompt()


def enter_load(board: Board, tape: Tape, autorun: bool, usr0: bool) -> None:
    loading = (SINCLAIR_48 if usr0 else firmware_of(board)).loading
    if _starts_with_code(tape):
        rest = ': LOAD ""' if programs(tape) else ""
        Basic(board).enter(f'{loading.command_prefix}LOAD ""CODE{rest}')
        return
    _type(board, loading.keys)
    if loading.manual_start and autorun and programs(tape):
        _load_and_start(board, tape, *loading.manual_start)
        return
    _tap_enter(board)
    disk_fallback = loading.disk_fallback if board.model.has_disk_controller else None
    if loader := loading.slow_loader or disk_fallback:
        run_to_landmark(board, [loader], _after_seconds(board, _LONGEST_SECONDS_TO_LOADER))
    if disk_fallback:
        # The Loader leaves "Drive not ready" set, which would stop the program at an INPUT LINE.
        board.memory[AREAS[board.model.dialect].error_number] = NO_ERROR


def _starts_with_code(tape: Tape) -> bool:
    blocks = (block for block in rom_blocks(tape) if isinstance(block, DataBlock))
    first = next(filter(None, (Header.parse(block.data) for block in blocks)), None)
    return first is not None and first.kind == Kind.CODE


def _after_seconds(board: Board, seconds: int) -> int:
    return board.tstates + seconds * board.z.clock_hz


def _type(board: Board, text: str) -> None:
    run_frames_of(board, Typist(board).type(text))


@contextmanager
def _holding_enter(board: Board) -> Iterator[None]:
    run_frames_of(board, Typist(board).wait_until_wanted())
    enter = layout(board.model.dialect).matrix(["ENTER"])
    board.z.keys |= enter
    try:
        yield
    finally:
        board.z.keys &= ~enter


def _tap_enter(board: Board) -> None:
    """Let go as soon as the ROM has the key, or a program that loads at once would see it."""
    with _holding_enter(board):
        if board.model.ula:  # whose interrupt is about to scan the keys
            board.run(board.tstates + _KEY_SCAN_TSTATES)
        else:
            board.run_frames(2)


def _load_and_start(board: Board, tape: Tape, load_begins: int, load_ends: int) -> None:
    """A ZX80 program never starts by itself. RUN would clear the variables saved with it."""
    with _holding_enter(board):
        board.run(_after_seconds(board, 1), addresses=[load_begins])
    if board.run(_after_seconds(board, _ZX80_LONGEST_LOAD_SECONDS), addresses=[load_ends]):
        board.run_frames(2)
        first = programs(tape)[0]
        needs_run = zlib.crc32(first.program) in _CRCS_OF_PROGRAMS_THAT_NEED_RUN
        _type(board, "g1" if first.variables and not needs_run else "r")
        _tap_enter(board)
