"""A machine's state in words, for failure reports and the debugger's prompt."""

import reprlib
import textwrap

from zxemu.board.banking import is_next
from zxemu.core.systems.next.registers import SPEED
from zxemu.debug.banks import UNPAGED_RAM_K
from zxemu.debug.disassembly import labelled_instruction
from zxemu.firmware.basic import program_lines
from zxemu.formats.text import printable
from zxemu.machine.banks import Paging
from zxemu.machine.machine import Machine, board_of
from zxemu.machine.next_memory import NextPaging
from zxemu.machine.next_registers import NextRegisters

_PAIRS = ("af", "bc", "de", "hl", "ix", "iy", "sp", "pc")
_SHADOW_PAIRS = ("af", "bc", "de", "hl")
_FLAG_LETTERS = "SZ5H3PNC"
_WIDTH = 100
_MOST_FRAMES = 30
_SHORT = reprlib.Repr()
_SHORT.maxlist, _SHORT.maxstring = 8, 40


def framed_screen(zx: Machine) -> str:
    rows = zx.screen.text().split("\n")
    edge = f"   +{'-' * len(rows[0])}+"
    return "\n".join([edge, *(f"{number:2} |{row}|" for number, row in enumerate(rows)), edge])


def registers(zx: Machine) -> str:
    cpu = zx.cpu
    flags = "".join(
        letter if cpu.f << bit & 0x80 else "-" for bit, letter in enumerate(_FLAG_LETTERS)
    )
    pairs = " ".join(f"{name.upper()}={getattr(cpu, name):04X}" for name in _PAIRS)
    shadows = " ".join(f"{name.upper()}'={getattr(cpu, name + '_'):04X}" for name in _SHADOW_PAIRS)
    interrupts = f"IM {cpu.im} {'EI' if cpu.iff1 else 'DI'}{' halted' if cpu.halted else ''}"
    return f"{pairs}\n{shadows} I={cpu.i:02X} R={cpu.r:02X} F={flags} {interrupts}"


def paging(zx: Machine) -> str:
    """Empty on a model with no banks to page."""
    board = board_of(zx)
    if board.ram_k <= UNPAGED_RAM_K:
        return ""
    if is_next(board):
        state: Paging = (mmu := NextPaging(board))
        names = list(mmu.slots)
    else:
        state = Paging(board)
        banks = map(board.bank_at, range(0, 0x10000, 0x4000))
        names = [f"ROM {state.rom}" if bank is None else f"bank {bank}" for bank in banks]
    parts = [f"{slot * 0x10000 // len(names):04X}={name}" for slot, name in enumerate(names)]
    return "  ".join([*parts, f"screen=bank {state.screen}"]) + ("  locked" if state.locked else "")


def next_instruction(zx: Machine) -> str:
    return labelled_instruction(board_of(zx), zx.symbols, zx.cpu.pc)


def backtrace(zx: Machine) -> str:
    frames = zx.debug.backtrace()
    rows = [f"#{depth:<2} {frame}" for depth, frame in enumerate(frames[:_MOST_FRAMES])]
    more = [f"and {len(frames) - _MOST_FRAMES} more"] if frames[_MOST_FRAMES:] else []
    return "\n".join(rows + more)


def moment(zx: Machine) -> str:
    seconds, board, unit = zx.tstates / zx.clock_hz, board_of(zx), "T"
    if is_next(board):
        unit = f"ticks, CPU at {3.5 * 2 ** (NextRegisters(board)[SPEED] & 3):g} MHz"
    position = f"frame {zx.frame_count} + {zx.frame_tstates} {unit}"
    return f"{zx.model}, {seconds:.2f} s from power-on, {position}"


def basic_line(zx: Machine) -> str:
    """The line that is being run, or was last. Empty when there is none."""
    number = zx.basic.line
    text = program_lines(board_of(zx)).get(number)
    return "" if text is None else f"BASIC line {number} {text.strip()}"


def variables(zx: Machine) -> str:
    # No-break spaces keep each variable on one row.
    items = [
        f"{printable(name)}={_SHORT.repr(value)}" for name, value in zx.basic.variables.items()
    ]
    shortened = (item if len(item) <= _WIDTH else item[: _WIDTH - 3] + "..." for item in items)
    text = "  ".join(item.replace(" ", "\xa0") for item in shortened)
    return textwrap.fill(text, _WIDTH, break_long_words=False, max_lines=20).replace("\xa0", " ")
