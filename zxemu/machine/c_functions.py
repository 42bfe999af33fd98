"""`zx.call_c`: where C compilers for the Z80 put a function's arguments, and leave its result."""

import numbers
import re
import struct
from collections.abc import Sequence
from typing import NamedTuple

from zxemu.arguments import one_of, some_text, whole_number
from zxemu.board.board import Board
from zxemu.errors import UsageError
from zxemu.machine import calling
from zxemu.symbols import Address, Symbols

Argument = int | float | str | bytes | bytearray
Result = int | float | None


class _Type(NamedTuple):
    name: str
    code: str  # as `struct` knows it

    @property
    def size_bytes(self) -> int:
        return struct.calcsize(f"<{self.code}")


_INT = _Type("int", "h")
_CODES = {
    "bool": "?", "_Bool": "?", "float": "f", "size_t": "H",
    "int8_t": "b", "int16_t": "h", "int32_t": "i", "uint8_t": "B", "uint16_t": "H", "uint32_t": "I",
    "char": "B", "signed char": "b", "unsigned char": "B", "signed": "h", "unsigned": "H",
    **{
        f"{sign}{name}": code.upper() if sign == "unsigned " else code
        for sign in ("", "signed ", "unsigned ")
        for name, code in
        (("int", "h"), ("short", "h"), ("short int", "h"), ("long", "i"), ("long int", "i"))
    },
}  # fmt: skip

# The registers that hold a value of each size in bytes, the low part first.
_Homes = dict[int, tuple[str, ...]]
_A_HL_HLDE: _Homes = {1: ("a",), 2: ("hl",), 4: ("de", "hl")}
_A_DE_HLDE: _Homes = {1: ("a",), 2: ("de",), 4: ("de", "hl")}
_L_HL_DEHL: _Homes = {1: ("l",), 2: ("hl",), 4: ("hl", "de")}
_SECOND_HOMES = {(1, 1): ("l",), (1, 2): ("de",), (2, 2): ("de",)}  # by the first two's sizes

# Who pops the arguments makes no difference here, so callee is another name for smallc.
_CONVENTIONS = ("sdcccall1", "sdcccall0", "smallc", "fastcall", "callee")


class Prototype(NamedTuple):
    takes: str | None
    returns: str
    convention: str


def call_c(
    board: Board,
    symbols: Symbols,
    function: Address,
    arguments: Sequence[Argument],
    prototype: Prototype,
    timeout: float,
    registers: dict[str, int],
) -> Result:
    convention = one_of(prototype.convention, "convention", _CONVENTIONS)
    types, is_variadic = _parameters(prototype.takes, arguments)
    is_void = some_text(prototype.returns, "returns").strip() == "void"
    result_type = None if is_void else _type_named(prototype.returns)
    entry = symbols.banked(_as_linked(symbols, function))

    # Buffers lie above the arguments, as the caller's own local arrays would.
    values, buffers, buffer_addresses = [], b"", {}
    top = calling.stack_top(board, registers)
    for index, (argument, c_type) in enumerate(zip(arguments, types, strict=True)):
        if isinstance(argument, bytes | bytearray):
            if c_type.size_bytes != 2:
                raise UsageError(f"Argument {index + 1} is bytes, so its type must be a pointer.")
            buffers = bytes(argument) + b"\0" + buffers
            argument = buffer_addresses[index] = (top - len(buffers)) & 0xFFFF
        elif isinstance(argument, str):
            argument = symbols.value(_as_linked(symbols, argument))
        values.append(_encoded(argument, c_type, f"Argument {index + 1} ({c_type.name})"))

    in_registers, stack = _placed(values, types, convention, is_variadic)
    with calling.paged_in(board, entry):
        calling.call(board, symbols, entry, timeout, registers | in_registers, stack + buffers)
        for index, address in buffer_addresses.items():
            if isinstance(buffer := arguments[index], bytearray):
                buffer[:] = board.read_bytes(address, len(buffer))
    return None if result_type is None else _result(board, result_type, convention)


def _as_linked(symbols: Symbols, name: Address) -> Address:
    """The compilers put an underscore before each C name."""
    return f"_{name}" if isinstance(name, str) and f"_{name}" in symbols else name


def _parameters(takes: str | None, arguments: Sequence[Argument]) -> tuple[list[_Type], bool]:
    """A type for each argument, and whether the list ends in an ellipsis."""
    listed = [] if takes is None else some_text(takes, "takes").split(",")
    names = [name.strip() for name in listed if name.strip() not in ("", "void")]
    is_variadic = names[-1:] == ["..."]
    types = [_type_named(name) for name in (names[:-1] if is_variadic else names)]
    if takes is None or is_variadic:
        rest = arguments[len(types) :]
        types += [_type_named("float") if isinstance(each, float) else _INT for each in rest]
    if len(types) != len(arguments):
        raise UsageError(f"takes={takes!r} needs {len(types)} arguments, not {len(arguments)}.")
    return types, is_variadic


def _type_named(text: str) -> _Type:
    name = " ".join(re.sub(r"\b(const|volatile)\b", "", text).split())
    if name.endswith("*"):
        return _Type(name, "H")
    if name not in _CODES:
        raise UsageError(
            f"{name!r} is no C type that can be passed. Use char, int, long, their signed, "
            "unsigned and stdint.h forms, bool, float or a pointer."
        )
    return _Type(name, _CODES[name])


def _encoded(value: object, c_type: _Type, what: str) -> bytes:
    """As in C, a whole number may be signed or unsigned, so long as its bits fit."""
    if c_type.code == "f":
        if not isinstance(value, numbers.Real) or abs(float(value)) > 3.4028235e38:
            raise UsageError(f"{what} must be a number that fits, not {value!r}.")
        return struct.pack("<f", value)
    span = 1 << 8 * c_type.size_bytes
    number = whole_number(value, what, span - 1, -span // 2)
    number = bool(number) if c_type.code == "?" else number % span
    return number.to_bytes(c_type.size_bytes, "little")


def _placed(
    values: list[bytes], types: list[_Type], convention: str, is_variadic: bool
) -> tuple[dict[str, int], bytes]:
    """What goes in registers, and what on the stack, from the lowest address up."""
    if convention == "sdcccall1" and values and not is_variadic:
        registers, rest = _spread(values[0], _A_HL_HLDE[len(values[0])]), values[1:]
        if rest and (home := _SECOND_HOMES.get((len(values[0]), len(rest[0])))):
            registers |= _spread(rest.pop(0), home)
        return registers, b"".join(rest)
    if convention in ("sdcccall0", "sdcccall1"):
        return {}, b"".join(values)

    # Small-C pushes from left to right, and only whole words.
    pushed, registers = list(map(_as_words, values, types)), {}
    if convention == "fastcall" and pushed:
        last = pushed.pop()
        registers = _spread(last, _L_HL_DEHL[len(last)])
    stack = b"".join(reversed(pushed))
    if is_variadic:  # the function needs the count to find its first argument
        registers["a"] = len(stack) // 2
    return registers, stack


def _as_words(value: bytes, c_type: _Type) -> bytes:
    is_negative = c_type.code == "b" and value[0] >= 0x80
    return value.ljust(2, b"\xff" if is_negative else b"\0")


def _spread(value: bytes, home: tuple[str, ...]) -> dict[str, int]:
    return {name: int.from_bytes(value[2 * n : 2 * n + 2], "little") for n, name in enumerate(home)}


def _result(board: Board, c_type: _Type, convention: str) -> Result:
    home = (_A_DE_HLDE if convention == "sdcccall1" else _L_HL_DEHL)[c_type.size_bytes]
    data = b"".join(getattr(board.cpu, name).to_bytes(2, "little") for name in home)
    result: Result = struct.unpack_from(f"<{c_type.code}", data)[0]
    return result
