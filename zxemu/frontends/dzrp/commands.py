"""What each command does. A handler takes the command's fields, and returns the response's."""

import struct
from collections.abc import Callable
from importlib.metadata import version

from zxemu.board.families.next import NextBoard
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.errors import UsageError
from zxemu.formats.faults import concerning
from zxemu.formats.snapshot.zxstate import read_zxstate, write_zxstate
from zxemu.frontends.dzrp import errands, next_views, slots
from zxemu.frontends.dzrp.debuggee import Debuggee, Trigger
from zxemu.frontends.dzrp.protocol import VERSION, BadMessage, Command, Request, bank_of, text
from zxemu.launch import snapshots

SUCCEEDED, FAILED = b"\0", b"\1"

_PAIRS = ("pc", "sp", "af", "bc", "de", "hl", "ix", "iy", "af_", "bc_", "de_", "hl_")
_SINGLES = {13: "im", 34: "r", 35: "i"}
_FIRST_HALF = 14  # from here on, the low and then the high byte of each pair from AF
_ACCESSES = {1: "read", 2: "write", 3: "access"}
_BORDER_BITS, _ULA_PORT = 0x07, 0xFE
_STILL_RUNNING = b"\2"
_STATE_NAME = "The debugger's saved state"


def answer(debuggee: Debuggee, request: Request) -> bytes:
    return _HANDLERS[request.command](debuggee, *request.arguments) or b""


def greeting(debuggee: Debuggee) -> bytes:
    kind = slots.machine_type(debuggee.board)
    return VERSION + bytes([kind]) + text(f"zxemu {version('zxemu')}")


def _init(debuggee: Debuggee, _client_name: bytes) -> bytes:
    debuggee.pause()
    debuggee.take_notifications()  # a new client is waiting for none
    return SUCCEEDED + greeting(debuggee)


def _close(debuggee: Debuggee) -> None:
    debuggee.clear()
    debuggee.resume()


def _continue(debuggee: Debuggee, has_one: bool, one: int, has_other: bool, other: int) -> None:
    debuggee.resume([one] * has_one + [other] * has_other)


# Registers, memory and ports


def _get_registers(debuggee: Debuggee) -> bytes:
    cpu, banks = debuggee.machine.cpu, slots.slots(debuggee.board)
    pairs = (getattr(cpu, name) for name in _PAIRS)
    return struct.pack("<12H3BxB", *pairs, cpu.r, cpu.i, cpu.im, len(banks)) + banks


def _set_register(debuggee: Debuggee, number: int, value: int) -> None:
    cpu, halved = debuggee.machine.cpu, _PAIRS[2:]
    pair, is_high = divmod(number - _FIRST_HALF, 2)
    if number < len(_PAIRS):
        setattr(cpu, _PAIRS[number], value)
        if _PAIRS[number] == "pc":
            cpu.halted = False
    elif number in _SINGLES:
        setattr(cpu, _SINGLES[number], value & 0xFF)
    elif 0 <= pair < len(halved):
        other_half = getattr(cpu, halved[pair]) & (0x00FF if is_high else 0xFF00)
        setattr(cpu, halved[pair], other_half | (value & 0xFF) << 8 * is_high)
    else:
        raise BadMessage(f"There is no register {number}.")


def _allow_interrupts(debuggee: Debuggee, are_allowed: bool) -> None:
    cpu = debuggee.machine.cpu
    cpu.iff1 = cpu.iff2 = are_allowed


def _write_bank(debuggee: Debuggee, bank: int, data: bytes) -> bytes:
    try:
        slots.write_bank(debuggee.board, bank, data)
    except UsageError as error:
        return FAILED + text(str(error))
    return SUCCEEDED + text("")


def _set_slot(debuggee: Debuggee, slot: int, bank: int) -> bytes:
    return SUCCEEDED if slots.set_slot(debuggee.board, slot, bank) else FAILED


def _set_border(debuggee: Debuggee, colour: int) -> None:
    if isinstance(board := debuggee.board, SpectrumBoard | NextBoard):
        value = board.z.port_fe & ~_BORDER_BITS | colour & _BORDER_BITS
        errands.write_port(board, _ULA_PORT, value)


def _execute(debuggee: Debuggee, code: bytes) -> bytes:
    no_registers = bytes(8)
    if not debuggee.is_stopped:
        return _STILL_RUNNING + no_registers
    if len(code) > errands.LONGEST_CODE_BYTES:
        return FAILED + no_registers
    try:
        cpu = errands.execute(debuggee.board, code)
    except UsageError:
        return FAILED + no_registers
    return SUCCEEDED + struct.pack("<4H", cpu.af, cpu.bc, cpu.de, cpu.hl)


# Breakpoints and watchpoints


def _add_breakpoint(debuggee: Debuggee, address: int, bank: int, _condition: bytes) -> bytes:
    """DeZog tests the condition itself at each stop, and resumes if it is false."""
    return struct.pack("<H", debuggee.add(Trigger(address, bank_of(bank))))


def _watchpoint(address: int, bank: int, length: int, access: int) -> Trigger | None:
    is_sound = length and access in _ACCESSES
    return Trigger(address, bank_of(bank), length, _ACCESSES[access]) if is_sound else None


def _add_watchpoint(debuggee: Debuggee, *fields: int) -> bytes:
    trigger = _watchpoint(*fields)
    return SUCCEEDED if trigger and debuggee.add(trigger) else FAILED


def _remove_watchpoint(debuggee: Debuggee, *fields: int) -> None:
    if trigger := _watchpoint(*fields):
        debuggee.remove(debuggee.number_of(trigger))


# Saved state


def _read_state(debuggee: Debuggee) -> bytes:
    return write_zxstate(snapshots.capture(debuggee.board))


def _write_state(debuggee: Debuggee, state: bytes) -> None:
    """The response has no room for an error, so a bad state ends the connection."""
    with concerning(_STATE_NAME):
        snapshot = read_zxstate(state)
    snapshots.restore(debuggee.board, snapshot, _STATE_NAME)


_HANDLERS: dict[Command, Callable[..., bytes | None]] = {
    Command.INIT: _init,
    Command.CLOSE: _close,
    Command.CONTINUE: _continue,
    Command.PAUSE: Debuggee.pause,
    Command.LOOPBACK: lambda _, data: data,
    Command.GET_REGISTERS: _get_registers,
    Command.SET_REGISTER: _set_register,
    Command.INTERRUPT_ON_OFF: _allow_interrupts,
    Command.READ_MEM: lambda debuggee, at, length: debuggee.board.read_bytes(at, length),
    Command.WRITE_MEM: lambda debuggee, at, data: debuggee.board.write_bytes(at, data),
    Command.WRITE_BANK: _write_bank,
    Command.SET_SLOT: _set_slot,
    Command.SET_BORDER: _set_border,
    Command.READ_PORT: lambda debuggee, port: bytes([errands.read_port(debuggee.board, port)]),
    Command.WRITE_PORT: lambda debuggee, *fields: errands.write_port(debuggee.board, *fields),
    Command.EXEC_ASM: _execute,
    Command.ADD_BREAKPOINT: _add_breakpoint,
    Command.REMOVE_BREAKPOINT: Debuggee.remove,
    Command.ADD_WATCHPOINT: _add_watchpoint,
    Command.REMOVE_WATCHPOINT: _remove_watchpoint,
    Command.READ_STATE: _read_state,
    Command.WRITE_STATE: _write_state,
    Command.GET_TBBLUE_REG: next_views.register,
    Command.GET_SPRITES_PALETTE: next_views.sprite_palette,
    Command.GET_SPRITES_CLIP_WINDOW: next_views.sprite_window,
    Command.GET_SPRITES: next_views.sprites,
    Command.GET_SPRITE_PATTERNS: next_views.sprite_patterns,
}
