"""Five-byte numbers, converted from digits with the same rounding errors as the ROMs make."""

import math
import re
from typing import NamedTuple

from zxemu.basic.dialects import Dialect

NUMBER_BYTES = 5
LITERAL = re.compile(r"(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?)([0-9]+))?")

_BIAS = 128
_TOP_BIT = 1 << 31
_LARGEST_SMALL_INTEGER = 0xFFFF


class _Float(NamedTuple):
    exponent: int  # biased
    mantissa: int  # 32 bits, the highest of them set


# A literal has no sign. An int stands for the Spectrum's small-integer form, or for zero.
_Number = int | _Float


def literal_bytes(literal: str, dialect: Dialect) -> bytes:
    """The hidden bytes of a literal such as 1.5e3. Raises OverflowError where the ROM would."""
    match = LITERAL.fullmatch(literal)
    if not match:
        raise ValueError(f"{literal!r} is not a number")
    whole, fraction, sign, power_digits = match.groups("")
    number: _Number = 0
    for digit in whole:
        number = _add(int(digit), _multiply(number, 10))
    place: _Number = 1
    for digit in fraction:
        place = _divide(place, 10, dialect)
        number = _add(number, _multiply(int(digit), place))
    power = int(power_digits.lstrip("0")[:4] or 0)
    for factor in _squares_of_ten(power) if dialect.is_spectrum else _steps_of_ten(power):
        number = _divide(number, factor, dialect) if sign == "-" else _multiply(number, factor)
    return _packed(number, dialect)


def value_bytes(value: float, dialect: Dialect) -> bytes:
    """The five bytes nearest to a value. Raises OverflowError."""
    if not math.isfinite(value):
        raise OverflowError
    if dialect.is_spectrum and value == int(value) and abs(value) <= _LARGEST_SMALL_INTEGER:
        return b"\0" + (b"\xff" if value < 0 else b"\0") + _word(int(value) & 0xFFFF) + b"\0"
    fraction, exponent = math.frexp(abs(value))
    number = _rounded(exponent + _BIAS, int(fraction * (1 << 34))) if value else 0
    data = bytearray(_packed(number, dialect))
    data[1] |= 0x80 if value < 0 and number else 0
    return bytes(data)


def number_value(data: bytes) -> int | float:
    """The value of five bytes; an int when it is whole."""
    if data[0] == 0:
        return int.from_bytes(data[2:4], "little") - (0x10000 if data[1] else 0)
    value = math.ldexp(int.from_bytes(data[1:5]) | _TOP_BIT, data[0] - _BIAS - 32)
    value = -value if data[1] & 0x80 else value
    return int(value) if value.is_integer() and abs(value) < 1 << 53 else value


def _word(value: int) -> bytes:
    return value.to_bytes(2, "little")


def _packed(number: _Number, dialect: Dialect) -> bytes:
    if isinstance(number, int) and (dialect.is_spectrum or number == 0):
        return b"\0\0" + _word(number) + b"\0"
    exponent, mantissa = _floated(number)
    return bytes([exponent]) + (mantissa ^ _TOP_BIT).to_bytes(4)


def _squares_of_ten(power: int) -> list[_Number]:
    """The Spectrum scales by 10, 100, 10000 and so on, for each set bit of the power."""
    factors: list[_Number] = []
    square: _Number = 10
    while power:
        if power & 1:
            factors.append(square)
        power >>= 1
        if power:
            square = _multiply(square, square)
    return factors


def _steps_of_ten(power: int) -> list[_Number]:
    """The ZX81 scales by ten million while it can, and then by ten."""
    ten_million: _Number = _floated(10_000_000)
    return [ten_million] * (power // 7) + [_floated(10)] * (power % 7)


def _floated(number: _Number) -> _Float:
    if isinstance(number, _Float):
        return number
    bits = number.bit_length()
    return _Float(_BIAS + bits if number else 0, number << (32 - bits))


def _add(a: _Number, b: _Number) -> _Number:
    if isinstance(a, int) and isinstance(b, int) and a + b <= _LARGEST_SMALL_INTEGER:
        return a + b
    small, large = sorted((_floated(a), _floated(b)))
    shift = large.exponent - small.exponent
    aligned = ((small.mantissa << 1 >> shift) + 1) >> 1
    return _rounded(large.exponent + 1, (large.mantissa + aligned) << 1)


def _multiply(a: _Number, b: _Number) -> _Number:
    if isinstance(a, int) and isinstance(b, int) and a * b <= _LARGEST_SMALL_INTEGER:
        return a * b
    if a == 0 or b == 0:
        return 0
    x, y = _floated(a), _floated(b)
    return _rounded(x.exponent + y.exponent - _BIAS, x.mantissa * y.mantissa >> 30)


def _divide(a: _Number, b: _Number, dialect: Dialect) -> _Number:
    if a == 0:
        return 0
    x, y = _floated(a), _floated(b)
    bits = (x.mantissa << 33) // y.mantissa
    if not dialect.rounds_quotients:
        bits &= ~1  # the 34th bit is never worked out, which is why 0.5 comes out short
    return _rounded(x.exponent - y.exponent + _BIAS + 1, bits)


def _rounded(exponent: int, bits: int) -> _Number:
    """Normalise and round 34 bits, of which one of the highest two is set."""
    if not bits >> 33:
        exponent, bits = exponent - 1, bits << 1
    if exponent <= 0:
        return _Float(1, _TOP_BIT) if exponent == 0 else 0
    mantissa = ((bits >> 1) + 1) >> 1
    if mantissa >> 32:
        exponent, mantissa = exponent + 1, _TOP_BIT
    if exponent > 0xFF:
        raise OverflowError
    return _Float(exponent, mantissa)
