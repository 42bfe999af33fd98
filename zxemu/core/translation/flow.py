"""Finding the code in a ROM, from its bytes alone.

A wrong guess costs only speed. Data that is taken for code is never jumped to, and code that is
missed is left to the interpreter.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

_RESTARTS = (*range(0, 0x40, 8), 0x66)
_MEMORY_OPERAND = 6
_SHORTEST_TABLE = 4
_PADDING_BYTES = 5  # of 00 or of FF in a row
_UNCONDITIONAL = (0x18, 0xC3, 0xC9, 0xCD, 0xE9)  # JR, JP, RET, CALL, JP (HL)


@dataclass(frozen=True)
class Instruction:
    address: int
    code: bytes
    may_jump: bool = False
    target: int | None = None  # of that jump, if its bytes say
    may_go_on: bool = True  # straight to the next instruction
    is_call: bool = False
    may_lower_limit: bool = False

    @property
    def end(self) -> int:
        return self.address + len(self.code)


def decode(rom: bytes, address: int) -> Instruction | None:
    """None for one that is cut off by the ROM's end, or has a chain of prefixes."""
    code = rom[address : address + 4].ljust(4, b"\0")
    if code[0] == 0xED:
        found = _extended(address, code)
    elif code[0] == 0xCB:
        found = Instruction(address, code[:2])
    elif code[0] not in (0xDD, 0xFD):
        found = _unprefixed(address, code, 0)
    elif code[1] in (0xDD, 0xED, 0xFD):
        return None
    else:
        found = Instruction(address, code) if code[1] == 0xCB else _unprefixed(address, code, 1)
    return found if found.end <= len(rom) else None


def decode_unless_padding(rom: bytes, address: int) -> Instruction | None:
    run = set(rom[address : address + _PADDING_BYTES])
    return None if run in ({0x00}, {0xFF}) else decode(rom, address)


def _extended(address: int, code: bytes) -> Instruction:
    opcode = code[1]
    plain = Instruction(address, code[: 4 if opcode & 0xC7 == 0x43 else 2])
    if opcode & 0xE4 == 0xA0:  # a block instruction, which may repeat and may use a port
        target = address if opcode & 0x10 else None
        return replace(
            plain, may_jump=bool(opcode & 0x10), target=target, may_lower_limit=bool(opcode & 2)
        )
    if opcode & 0xC7 == 0x45:  # RETN, RETI
        return replace(plain, may_jump=True, may_go_on=False, may_lower_limit=True)
    return replace(
        plain, may_lower_limit=opcode & 0xC6 == 0x40 or opcode == 0x47
    )  # IN, OUT, LD I,A


def _unprefixed(address: int, code: bytes, prefixes: int) -> Instruction:
    opcode, operand = code[prefixes], code[prefixes + 1 :]
    quarter, row, column = opcode >> 6, opcode >> 3 & 7, opcode & 7
    plain = Instruction(address, code[: prefixes + 1 + _operand_bytes(opcode, prefixes > 0)])
    jump = replace(plain, may_jump=True, may_go_on=opcode not in _UNCONDITIONAL)
    if quarter == 0 and column == 0 and row >= 2:  # DJNZ, JR
        return replace(jump, target=(plain.end + int.from_bytes(operand[:1], signed=True)) & 0xFFFF)
    if opcode in (0xC3, 0xCD) or (quarter == 3 and column in (2, 4)):  # JP, CALL
        return replace(jump, target=_word_at(operand, 0), is_call=column >= 4)
    if quarter == 3 and column == 7:  # RST
        return replace(jump, target=8 * row, may_go_on=False, is_call=True)
    if opcode in (0xC9, 0xE9) or (quarter == 3 and column == 0):  # RET, JP (HL)
        return jump
    return replace(plain, may_lower_limit=opcode in (0x76, 0xFB, 0xD3, 0xDB))  # HALT, EI, OUT, IN


def _operand_bytes(opcode: int, is_indexed: bool) -> int:
    quarter, row, column = opcode >> 6, opcode >> 3 & 7, opcode & 7
    if quarter == 0:
        is_displaced = is_indexed and row == _MEMORY_OPERAND and column in (4, 5, 6)
        has_byte = column == 6 or (column == 0 and row >= 2)
        return 2 if opcode & 0xCF == 0x01 or opcode & 0xE7 == 0x22 else has_byte + is_displaced
    if quarter == 3:
        has_word = opcode in (0xC3, 0xCD) or column in (2, 4)
        return 2 if has_word else int(column == 6 or opcode in (0xD3, 0xDB))
    uses_memory = column == _MEMORY_OPERAND or (quarter == 1 and row == _MEMORY_OPERAND)
    return int(is_indexed and uses_memory and opcode != 0x76)


@dataclass(frozen=True)
class Entries:
    """Where a jump or a return may lead."""

    likely: set[int]  # the restarts, named targets, the places after calls, and routines' starts
    possible: set[int]  # other instructions whose address stands in a table or an operand


def find_entries(rom: bytes) -> Entries:
    likely: set[int] = set()
    found: dict[int, Instruction] = {}
    named = {_word_at(rom, address) for address in range(len(rom))}
    waiting = [*_RESTARTS, *(_routine_starts(rom) & named)]
    while waiting:
        address = waiting.pop()
        if decode_unless_padding(rom, address):
            likely.add(address)
            waiting += _follow(rom, address, found)
    operands = {
        _word_at(rom, each.end - 2) for each in found.values() if each.code[0] & 0xCF == 0x01
    }
    return Entries(likely, ((operands | _tabled_words(rom, found)) & found.keys()) - likely)


def _follow(rom: bytes, address: int, found: dict[int, Instruction]) -> Iterator[int]:
    """Note the instructions that run straight on from here, and give the places that they name."""
    while address not in found and (instruction := decode_unless_padding(rom, address)):
        found[address] = instruction
        if instruction.target is not None:
            yield instruction.target
        if instruction.is_call or instruction.may_lower_limit:
            yield instruction.end
        if not instruction.may_go_on:
            return
        address = instruction.end


def _tabled_words(rom: bytes, found: dict[int, Instruction]) -> set[int]:
    """Words in a row of several that are all instructions' addresses."""
    is_address = [_word_at(rom, at) in found for at in range(len(rom))]
    return {
        _word_at(rom, at + offset)
        for at in range(len(rom) - 2 * _SHORTEST_TABLE)
        if all(is_address[at : at + 2 * _SHORTEST_TABLE : 2])
        for offset in range(0, 2 * _SHORTEST_TABLE, 2)
    }


def _word_at(rom: bytes, address: int) -> int:
    return int.from_bytes(rom[address : address + 2], "little")


def _routine_starts(rom: bytes) -> set[int]:
    """The places after an instruction that does not go on, however the bytes are divided."""
    instructions = filter(None, (decode(rom, address) for address in range(len(rom))))
    return {each.end for each in instructions if not each.may_go_on}
