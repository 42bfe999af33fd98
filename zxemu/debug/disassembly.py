"""Machine code as text. Opcodes are decoded by their bit fields: xx yyy zzz, with yyy = pp q."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from zxemu.arguments import some_bytes, whole_number
from zxemu.board.banking import is_next, slot_bytes
from zxemu.board.board import Board
from zxemu.debug.banks import read_bytes
from zxemu.debug.source import as_paged, quoted
from zxemu.errors import UsageError
from zxemu.symbols import BankedAddress, Symbols

LONGEST_INSTRUCTION_BYTES = 4

Namer = Callable[[int], str | None]  # gives the name of an address in an operand

_REGISTERS = ("B", "C", "D", "E", "H", "L", "(HL)", "A")
_PAIRS = ("BC", "DE", "HL", "SP")
_STACKED_PAIRS = ("BC", "DE", "HL", "AF")
_CONDITIONS = ("NZ", "Z", "NC", "C", "PO", "PE", "P", "M")
_ARITHMETIC = ("ADD A,", "ADC A,", "SUB ", "SBC A,", "AND ", "XOR ", "OR ", "CP ")
_SHIFTS = ("RLC", "RRC", "RL", "RR", "SLA", "SRA", "SLL", "SRL")
_INDEX_PREFIXES = {0xDD: "IX", 0xFD: "IY"}
_FIRST_NAMED_CONSTANT = 0x4000  # a smaller number in LD rr,nn is seldom an address
# What the Next's CPU has after ED, spelt as sjasmplus does.
_Z80N = {
    0x23: "SWAPNIB", 0x24: "MIRROR A", 0x27: "TEST n",
    0x28: "BSLA DE,B", 0x29: "BSRA DE,B", 0x2A: "BSRL DE,B", 0x2B: "BSRF DE,B", 0x2C: "BRLC DE,B",
    0x30: "MUL D,E", 0x31: "ADD HL,A", 0x32: "ADD DE,A", 0x33: "ADD BC,A",
    0x34: "ADD HL,nn", 0x35: "ADD DE,nn", 0x36: "ADD BC,nn", 0x8A: "PUSH mm",
    0x90: "OUTINB", 0x91: "NEXTREG n,n", 0x92: "NEXTREG n,A",
    0x93: "PIXELDN", 0x94: "PIXELAD", 0x95: "SETAE", 0x98: "JP (C)",
    0xA4: "LDIX", 0xA5: "LDWS", 0xAC: "LDDX", 0xB4: "LDIRX", 0xB7: "LDPIRX", 0xBC: "LDDRX",
}  # fmt: skip


@dataclass(frozen=True)
class Instruction:
    address: int
    code: bytes
    text: str

    def __str__(self) -> str:
        return f"{self.address:04X}  {self.code.hex(' ').upper():11}  {self.text}"


def disassemble(
    code: bytes, address: int = 0, symbols: Mapping[str, int] | None = None, *, z80n: bool = False
) -> list[Instruction]:
    """The instructions in code that lies at `address`. One that is cut short becomes DEFB.

    With `z80n`, the code is for a Next's CPU.
    """
    if not isinstance(symbols, Mapping | None):
        raise UsageError(f"symbols must be a mapping of names to addresses, not {symbols!r}.")
    names, code = names_by_address(symbols or {}), some_bytes(code, "Code")
    address = whole_number(address, "The address", smallest=-0x10000)
    instructions, offset = [], 0
    while offset < len(code):
        part = code[offset : offset + LONGEST_INSTRUCTION_BYTES]
        instructions.append(decode(part, (address + offset) & 0xFFFF, names.get, z80n))
        offset += len(instructions[-1].code)
    return instructions


def instruction_at(
    board: Board, symbols: Symbols, address: int, bank: int | None = None
) -> Instruction:
    code = read_bytes(board, BankedAddress(address, bank), LONGEST_INSTRUCTION_BYTES)

    def bank_of(operand: int) -> int | None:
        is_beside = operand // slot_bytes(board) == address // slot_bytes(board)
        return as_paged(board, operand, bank if is_beside else None).bank

    def name_of(operand: int) -> str | None:
        return name_in_bank(symbols, operand, bank_of(operand))

    return decode(code, address, name_of, is_next(board))


def labelled_instruction(
    board: Board, symbols: Symbols, address: int, bank: int | None = None
) -> str:
    text = f"{BankedAddress(address, bank).prefix}{instruction_at(board, symbols, address, bank)}"
    at = as_paged(board, address, bank)
    return f"{text:40} {symbols.place(*at):16} {quoted(symbols.source_at(*at))}".rstrip()


def name_in_bank(symbols: Symbols, address: int, bank: int | None) -> str | None:
    """A label before a constant, and never a label of another bank."""
    names = [name for name, value in symbols.items() if value == address]
    names = [name for name in names if symbols.banked(name).bank in (None, bank)]
    label, offset = (names and symbols.label(address, bank)) or ("", 1)
    return min(names, default=None) if offset else label


def names_by_address(symbols: Mapping[str, int]) -> dict[int, str]:
    return {symbols[name]: name for name in sorted(symbols, reverse=True)}


def decode(
    code: bytes, address: int, name_of: Namer = lambda _: None, z80n: bool = False
) -> Instruction:
    """The first instruction in `code`."""
    padded = code.ljust(LONGEST_INSTRUCTION_BYTES, b"\0")
    template, length = _template(padded, z80n)
    if not template:
        return _data(code[:length], address)

    def operand(match: re.Match[str]) -> str:
        nonlocal length
        kind = match[0]
        size_bytes = 2 if kind in ("nn", "mm", "aa") else 1
        field = padded[length : length + size_bytes]
        length += size_bytes
        number = int.from_bytes(
            field, "big" if kind == "mm" else "little", signed=kind in ("d", "e")
        )
        if kind == "d":
            return f"{'-' if number < 0 else '+'}${abs(number):02X}"
        if kind == "n":
            return f"${number:02X}"
        number = (address + length + number) & 0xFFFF if kind == "e" else number
        may_be_named = kind not in ("nn", "mm") or number >= _FIRST_NAMED_CONSTANT
        return (may_be_named and name_of(number)) or f"${number:04X}"

    text = re.sub("nn|mm|aa|[nde]", operand, template)
    if code[0] in _INDEX_PREFIXES and padded[1] == 0xCB:
        length += 1  # the opcode comes after the displacement
    return (
        Instruction(address, code[:length], text) if length <= len(code) else _data(code, address)
    )


def _data(code: bytes, address: int) -> Instruction:
    return Instruction(address, code, "DEFB " + ",".join(f"${byte:02X}" for byte in code))


def _template(code: bytes, z80n: bool) -> tuple[str, int]:
    """The text, empty if the bytes do nothing, and the offset of its operands.

    In the text, n is a byte, nn a word, mm one with its high byte first, aa an address, d a
    displacement and e a relative jump.
    """
    if code[0] == 0xCB:
        return _bit_operation(code[1], _REGISTERS[code[1] & 7]), 2
    if code[0] == 0xED:
        return _extended(code[1]) or (_Z80N.get(code[1], "") if z80n else ""), 2
    if code[0] not in _INDEX_PREFIXES:
        return _unprefixed(code[0]), 1
    index = _INDEX_PREFIXES[code[0]]
    if code[1] == 0xCB:
        is_copied = code[3] & 7 != 6 and code[3] >> 6 != 1
        copy = f",{_REGISTERS[code[3] & 7]}" if is_copied else ""
        return _bit_operation(code[3], f"({index}d)") + copy, 2
    plain = _unprefixed(code[1])
    if "(HL)" in plain and plain != "JP (HL)":
        return plain.replace("(HL)", f"({index}d)"), 2
    indexed = re.sub(r"\b[HL]\b", index + r"\g<0>", plain).replace("HL", index)
    return ("", 1) if indexed == plain or plain == "EX DE,HL" else (indexed, 2)


def _unprefixed(opcode: int) -> str:
    x, y, z = opcode >> 6, opcode >> 3 & 7, opcode & 7
    p, q = divmod(y, 2)
    if x == 1:
        return "HALT" if opcode == 0x76 else f"LD {_REGISTERS[y]},{_REGISTERS[z]}"
    if x == 2:
        return _ARITHMETIC[y] + _REGISTERS[z]
    if x == 0:
        place, register = ("(BC)", "(DE)", "(aa)", "(aa)")[p], "HL" if p == 2 else "A"
        return (
            ("NOP", "EX AF,AF'", "DJNZ e", "JR e")[y] if y < 4 else f"JR {_CONDITIONS[y - 4]},e",
            f"ADD HL,{_PAIRS[p]}" if q else f"LD {_PAIRS[p]},nn",
            f"LD {register},{place}" if q else f"LD {place},{register}",
            f"{'DEC' if q else 'INC'} {_PAIRS[p]}",
            f"INC {_REGISTERS[y]}",
            f"DEC {_REGISTERS[y]}",
            f"LD {_REGISTERS[y]},n",
            ("RLCA", "RRCA", "RLA", "RRA", "DAA", "CPL", "SCF", "CCF")[y],
        )[z]
    return (
        f"RET {_CONDITIONS[y]}",
        ("RET", "EXX", "JP (HL)", "LD SP,HL")[p] if q else f"POP {_STACKED_PAIRS[p]}",
        f"JP {_CONDITIONS[y]},aa",
        ("JP aa", "", "OUT (n),A", "IN A,(n)", "EX (SP),HL", "EX DE,HL", "DI", "EI")[y],
        f"CALL {_CONDITIONS[y]},aa",
        ("CALL aa", "", "", "")[p] if q else f"PUSH {_STACKED_PAIRS[p]}",
        _ARITHMETIC[y] + "n",
        f"RST ${8 * y:02X}",
    )[z]


def _bit_operation(opcode: int, operand: str) -> str:
    x, y = opcode >> 6, opcode >> 3 & 7
    return f"{('BIT', 'RES', 'SET')[x - 1]} {y},{operand}" if x else f"{_SHIFTS[y]} {operand}"


def _extended(opcode: int) -> str:
    x, y, z = opcode >> 6, opcode >> 3 & 7, opcode & 7
    p, q = divmod(y, 2)
    if x == 2 and y >= 4 and z < 4:
        stem = ("LD", "CP", "IN", "OUT" if y < 6 else "OT")[z]
        return stem + ("I", "D", "IR", "DR")[y - 4]
    if x != 1:
        return ""
    return (
        f"IN {'F' if y == 6 else _REGISTERS[y]},(C)",
        f"OUT (C),{'0' if y == 6 else _REGISTERS[y]}",
        f"{'ADC' if q else 'SBC'} HL,{_PAIRS[p]}",
        f"LD {_PAIRS[p]},(aa)" if q else f"LD (aa),{_PAIRS[p]}",
        "NEG",
        "RETI" if y == 1 else "RETN",
        f"IM {(0, 0, 1, 2)[y & 3]}",
        ("LD I,A", "LD R,A", "LD A,I", "LD A,R", "RRD", "RLD", "", "")[y],
    )[z]
