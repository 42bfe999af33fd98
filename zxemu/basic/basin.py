"""The `Var` lines in which BASin saves variables, such as `Var m: NumArray(2) = 1, 2`."""

import math
import re

from zxemu.basic.dialects import Dialect
from zxemu.basic.escapes import TextError, unescape
from zxemu.basic.numbers import value_bytes
from zxemu.basic.scanner import Names, Scanner
from zxemu.basic.variables import LAST_CHARACTER, Tag

_VAR = re.compile(
    r"([a-z][a-z0-9]*)\$?\s*:\s*(NumFOR|NumArray|Num|StrArray|Str)\s*(?:\(([0-9, ]*)\))?\s*=(.*)",
    re.IGNORECASE | re.ASCII,
)


def basin_variable(text: str, dialect: Dialect) -> bytes:
    """The variable as a Spectrum stores it, from the text after `Var`."""
    match = _VAR.fullmatch(text)
    if not match or not dialect.is_spectrum:
        raise TextError(0, "expected a Spectrum variable as BASin saves it, such as a: Num = 1.")
    name, kind = match[1].lower().encode(), match[2].lower()
    try:
        if len(name) > 1 and kind != "num":
            raise ValueError
        sizes = [int(size) for size in match[3].split(",")] if match[3] else []
        tag, rest = _contents(kind, sizes, match[4], dialect)
    except (ValueError, OverflowError, TextError):
        raise TextError(match.start(4), f"these are not the values of this {match[2]}.") from None
    if len(name) > 1:
        tag, rest = Tag.LONG_NUMBER, name[1:-1] + bytes([name[-1] | LAST_CHARACTER]) + rest
    return bytes([tag << 5 | name[0] & 0x1F]) + rest


def _contents(kind: str, sizes: list[int], values: str, dialect: Dialect) -> tuple[Tag, bytes]:
    if kind == "num":
        return Tag.NUMBER, value_bytes(float(values), dialect)
    if kind == "numfor":
        value, limit, step, line, statement = map(float, values.split(","))
        numbers = b"".join(value_bytes(number, dialect) for number in (value, limit, step))
        return Tag.LOOP, numbers + _word(int(line)) + bytes([int(statement)])
    if kind == "str":
        (string,) = _strings(values, dialect)
        return Tag.STRING, _word(len(string)) + string
    if kind == "numarray":
        tag, items = Tag.NUMBERS, [value_bytes(float(item), dialect) for item in values.split(",")]
    else:
        tag, items = Tag.CHARACTERS, [bytes([code]) for code in b"".join(_strings(values, dialect))]
    if not sizes or len(items) != math.prod(sizes):
        raise ValueError
    array = bytes([len(sizes)]) + b"".join([*map(_word, sizes), *items])
    return tag, _word(len(array)) + array


def _strings(text: str, dialect: Dialect) -> list[bytes]:
    strings = []
    scanner = Scanner(unescape(text, dialect)[0], dialect, Names())
    while scanner.peek() == '"':
        scanner.output.clear()
        scanner.string()
        strings.append(bytes(scanner.output[1:-1]).replace(b'""', b'"'))
        scanner.accept(",")
    if scanner.peek():
        raise ValueError
    return strings


def _word(value: int) -> bytes:
    return value.to_bytes(2, "little")
