"""Booting the ROM and typing what loads a tape, as a user would."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from zxemu.board.board import Board
from zxemu.board.devices.deck import Deck
from zxemu.board.devices.drive import drive_of
from zxemu.errors import FormatError, UsageError
from zxemu.firmware.basic import Basic
from zxemu.firmware.keys import layout
from zxemu.firmware.known import firmware_of
from zxemu.firmware.landmarks import run_to_landmark
from zxemu.firmware.record import DiskFallback
from zxemu.firmware.roms.sinclair48 import SINCLAIR_48
from zxemu.firmware.screen_text import screen_text
from zxemu.firmware.traps import TapeTraps
from zxemu.firmware.typist import Typist, run_frames_of
from zxemu.formats.tape.blocks import DataBlock, Zx8xBlock
from zxemu.formats.tape.contents import NO_AUTOSTART, Header, Kind, Tape, programs, rom_blocks
from zxemu.formats.tape.rom_blocks import rom_block_at
from zxemu.formats.tape.zx8x import LAYOUTS
from zxemu.models import MODELS, Model

_STACK_BYTES = 16  # what LOAD itself needs at the top of a ZX80's or ZX81's RAM
_ZX81_D_FILE, _ZX81_NXTLIN = 0x03, 0x20  # offsets in an image
_ZX80_LONGEST_LOAD_SECONDS = 1200
_KEY_SCAN_TSTATES, _SPECTRUM_HZ = 2000, 3_500_000
_LONGEST_SECONDS_TO_LOADER = 20
_TRIAL_SECONDS = 20
_INPUT_LINE = re.compile(rb"\xee[^\r]*\xca")
ZX81_RAMTOP = 0x4004


@dataclass(frozen=True)
class Manner:
    """What a user might do, beyond typing LOAD, to make a tape run."""

    usr0: bool = False
    program_first: bool = False  # wind past the CODE that a tape starts with, and back to it later
    clears_below_code: bool = False
    clears_variables: bool = False  # on a ZX80: RUN, where GO TO 1 would keep them
    ramtop: int | None = None  # on a ZX81


def load_tape(
    board: Board, tape: Tape, name: str, path: Path | None, manner: Manner, autorun: bool = True
) -> None:
    """Whatever can fail does so before the machine is changed."""
    if manner.usr0:
        _check_has_usr0(board.model)
    _check_tape_suits(board, tape, name)
    board.device(Deck).insert(Tape(()), None)
    start_afresh(board, manner.usr0)
    if ramtop := manner.ramtop or _ramtop_to_hold(board, tape):
        set_ramtop(board, ramtop)
    if manner.program_first and (start := first_program_block(tape)):
        tape = Tape(tape.blocks[start:] + tape.blocks[:start], tape.model)
    board.device(Deck).insert(tape, path)
    _enter_load(board, tape, autorun, manner)


def ram_needed_k(model: Model, tape: Tape) -> int | None:
    """The least that this ZX80 or ZX81 can be fitted with and load the tape, if any is enough."""
    first = next(rom_blocks(tape), None)
    needed_bytes = _needed_bytes(first) if isinstance(first, Zx8xBlock) else 0
    return next((k for k in model.ram_sizes_k if k * 1024 >= needed_bytes), None)


def _needed_bytes(block: Zx8xBlock) -> int:
    return LAYOUTS[block.model].origin - 0x4000 + len(block.data) + _STACK_BYTES


def _check_tape_suits(board: Board, tape: Tape, name: str) -> None:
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
    needed_bytes = _needed_bytes(first)
    ram_k = board.ram_k
    if needed_bytes > ram_k * 1024:
        enough_k = ram_needed_k(model, tape)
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


def start_afresh(board: Board, usr0: bool) -> None:
    if usr0:
        _check_has_usr0(board.model)
    boot(board)
    if usr0:
        _enter_usr0(board)


def _check_has_usr0(model: Model) -> None:
    if model.dialect != "128k":
        raise UsageError(
            f"USR 0 mode is for the 128K Spectrums, not the {model.title}. Use the model 128k."
        )


def _enter_usr0(board: Board) -> None:
    """Restart in 48 BASIC. Unlike the menu's way there, this leaves the paging unlocked."""
    Basic(board).enter(firmware_of(board).loading.usr0_command)
    Basic(board).wait_for_prompt()


def _ramtop_to_hold(board: Board, tape: Tape) -> int | None:
    """The ZX81's ROM looks for 16K at most, so a longer program would load over its stack."""
    if board.model.dialect != "zx81" or (ram_needed_k(board.model, tape) or 0) <= 16:
        return None
    return min(0x4000 + board.ram_k * 1024, 0xFFFF)


def set_ramtop(board: Board, ramtop: int) -> None:
    """NEW moves the stack below it."""
    board.write_bytes(ZX81_RAMTOP, ramtop.to_bytes(2, "little"))
    Basic(board).enter("NEW")
    Basic(board).wait_for_prompt()


def _enter_load(board: Board, tape: Tape, autorun: bool, manner: Manner) -> None:
    loading = (SINCLAIR_48 if manner.usr0 else firmware_of(board)).loading
    if (header := _first_header(tape)) and header.kind == Kind.CODE:
        clear = f"CLEAR {max(header.parameter1 - 1, 0)}: " if manner.clears_below_code else ""
        rest = ': LOAD ""' if programs(tape) else ""
        Basic(board).enter(f'{clear}{loading.command_prefix}LOAD ""CODE{rest}')
        return
    if loading.keys is None:
        Basic(board).enter(f'{loading.command_prefix}LOAD ""')
        return
    loader = loading.slow_loader
    if (fallback := loading.disk_fallback) and board.model.has_disk_controller:
        loader = fallback.tape_loader
        if not _suits_fallback(board, tape, fallback):
            type_in_basic(board, fallback.command)
    else:
        _type(board, loading.keys)
    if loading.manual_start and autorun and programs(tape):
        keeps_variables = bool(programs(tape)[0].variables) and not manner.clears_variables
        _load_and_start(board, keeps_variables, *loading.manual_start)
        return
    tap_enter(board)
    if loader:
        run_to_landmark(board, [loader], _after_seconds(board, _LONGEST_SECONDS_TO_LOADER))


def _suits_fallback(board: Board, tape: Tape, fallback: DiskFallback) -> bool:
    """Whether the menu's Loader would come to the tape, and its leftover error would not show."""
    drive = drive_of(board)
    if (drive and drive.disk) or any(_INPUT_LINE.search(each.program) for each in programs(tape)):
        return False
    twin = board.fork()
    twin.device(TapeTraps).set_fast(True)
    tap_enter(twin)
    twin.run(_after_seconds(twin, _TRIAL_SECONDS))
    return fallback.leftover_report not in screen_text(twin)


def starts_with_code(tape: Tape) -> bool:
    first = _first_header(tape)
    return first is not None and first.kind == Kind.CODE


def first_program_block(tape: Tape) -> int | None:
    """The index of the first BASIC program's header."""
    return next((index for index, header in _headers(tape) if header.kind == Kind.PROGRAM), None)


def _first_header(tape: Tape) -> Header | None:
    return next((header for _, header in _headers(tape)), None)


def _headers(tape: Tape) -> Iterator[tuple[int, Header]]:
    for index in range(len(tape.blocks)):
        block = (rom_block_at(tape.blocks, index) or [None])[0]
        if isinstance(block, DataBlock) and (header := Header.parse(block.data)):
            yield index, header


def _after_seconds(board: Board, seconds: int) -> int:
    return board.tstates + seconds * board.z.clock_hz


def _type(board: Board, text: str) -> None:
    run_frames_of(board, Typist(board).type(text))


def type_in_basic(board: Board, text: str) -> None:
    """From a 128K's first menu, whose second item is BASIC."""
    down = layout(board.model.dialect).keys_named("DOWN")
    run_frames_of(board, Typist(board).press(down, None))
    _type(board, "\n" + text)


@contextmanager
def _holding_enter(board: Board) -> Iterator[None]:
    run_frames_of(board, Typist(board).wait_until_wanted())
    enter = layout(board.model.dialect).matrix(["ENTER"])
    board.z.keys |= enter
    try:
        yield
    finally:
        board.z.keys &= ~enter


def tap_enter(board: Board) -> None:
    """Let go as soon as the ROM has the key, or a program that loads at once would see it."""
    with _holding_enter(board):
        if board.model.is_spectrum:  # whose interrupt is about to scan the keys
            board.run(board.tstates + _KEY_SCAN_TSTATES * (board.z.clock_hz // _SPECTRUM_HZ))
        else:
            board.run_frames(2)


def _load_and_start(board: Board, keeps_variables: bool, load_begins: int, load_ends: int) -> None:
    """A ZX80 program never starts by itself. RUN would clear the variables saved with it."""
    with _holding_enter(board):
        board.run(_after_seconds(board, 1), addresses=[load_begins])
    if board.run(_after_seconds(board, _ZX80_LONGEST_LOAD_SECONDS), addresses=[load_ends]):
        board.run_frames(2)
        _type(board, "g1" if keeps_variables else "r")
        tap_enter(board)
