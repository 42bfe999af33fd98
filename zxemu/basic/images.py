"""What a ZX80 or ZX81 saves: its system variables, then the program, screen and variables."""

import struct

from zxemu.basic.areas import AREAS
from zxemu.basic.dialects import DIALECTS
from zxemu.basic.lines import split_lines
from zxemu.basic.variables import END_MARKER

ZX80_UNSHOWABLE_CODES = frozenset(range(0x40, 0x80))  # on the screen, the CPU executes them

_NEWLINE = b"\x76"
_ROWS, _COLUMNS = 24, 32
_SLOW = 0x40


def zx80_image(program: bytes, variables: bytes) -> bytes:
    """A .o file. Its automatic listing starts below any REM lines that would crash the display."""
    variables_address = AREAS["zx80"].first_address + len(program)
    edit_line = variables_address + len(variables) + 1
    top_line = _first_line_safe_to_list(program)
    system = struct.pack(
        "<BBHHHHHHHHBH",
        0xFF,  # ERR_NR
        0x04,  # FLAGS
        0xFFFE,  # PPC: a direct command
        edit_line,  # P_PTR
        top_line,  # E_PPC
        variables_address,  # VARS
        edit_line,  # E_LINE
        edit_line + 2,  # D_FILE
        edit_line + 3,  # DF_EA
        edit_line + 3,  # DF_END
        2,  # DF_SZ
        top_line,  # S_TOP
    )
    return system.ljust(0x28, b"\0") + program + variables + bytes([END_MARKER])


def _first_line_safe_to_list(program: bytes) -> int:
    lines = split_lines(program, DIALECTS["zx80"])
    unsafe = [line.number for line in lines if set(line.body) & ZX80_UNSHOWABLE_CODES]
    return max(unsafe, default=-1) + 1


def zx81_screen(ram_k: int) -> bytes:
    """An empty display file. With little RAM the ROM keeps its rows collapsed."""
    return _NEWLINE + (bytes(_COLUMNS if ram_k >= 4 else 0) + _NEWLINE) * _ROWS


def zx81_image(program: bytes, variables: bytes, autostart: int | None, ram_k: int) -> bytes:
    """A .p file."""
    start = AREAS["zx81"].first_address
    screen = zx81_screen(ram_k)
    screen_address = start + len(program)
    variables_address = screen_address + len(screen)
    edit_line = variables_address + len(variables) + 1
    lines = [] if autostart is None else split_lines(program, DIALECTS["zx81"])
    offset = next((line.offset for line in lines if line.number >= (autostart or 0)), len(program))
    system = struct.pack(
        "<BHHHHHHHHHHBHxBHHBBHHBHHHHHBBBB32xB32x",
        0,  # VERSN
        0,  # E_PPC
        screen_address,  # D_FILE
        screen_address + 1,  # DF_CC
        variables_address,  # VARS
        0,  # DEST
        edit_line,  # E_LINE
        start + offset - 1,  # CH_ADD
        0,  # X_PTR
        edit_line,  # STKBOT
        edit_line,  # STKEND
        0,  # BERG
        0x405D,  # MEM
        2,  # DF_SZ
        0,  # S_TOP
        0xFFFF,  # LAST_K
        0xFF,  # the debounce count
        55,  # MARGIN
        start + offset,  # NXTLIN, where LOAD goes on from
        0,  # OLDPPC
        0,  # FLAGX
        0,  # STRLEN
        0x0C8D,  # T_ADDR
        0,  # SEED
        0xFFFF,  # FRAMES
        0,  # COORDS
        0xBC,  # PR_CC
        _COLUMNS + 1,  # S_POSN
        _ROWS,
        _SLOW,  # CDFLAG
        _NEWLINE[0],  # ends the printer buffer
    )
    return system + program + screen + variables + bytes([END_MARKER])
