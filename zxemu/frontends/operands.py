"""What is typed after a command at the debugger's prompt: numbers and conditions."""

import operator
import re

from zxemu.board.registers import is_register
from zxemu.debug.breakpoints import Condition
from zxemu.errors import UsageError
from zxemu.machine.machine import Machine
from zxemu.symbols import BankedAddress, parse_number

_COMPARISONS = {
    "==": operator.eq, "!=": operator.ne, "<>": operator.ne, "<=": operator.le, ">=": operator.ge,
    "=": operator.eq, "<": operator.lt, ">": operator.gt,
}  # fmt: skip
_COMPARISON = re.compile(rf"\s*(.+?)\s*({'|'.join(_COMPARISONS)})\s*(.+?)\s*")
_INNERMOST_BRACKETS = re.compile(r"\(([^()]*)\)")


def register_name(text: str) -> str:
    return text.lower().replace("'", "_")


def number(zx: Machine, text: str) -> int:
    """A sum of numbers, symbols, registers, and sums in brackets, which are the bytes there."""
    text = text.strip()
    while inner := _INNERMOST_BRACKETS.search(text):
        byte = zx.memory[number(zx, inner[1]) & 0xFFFF]
        text = f"{text[: inner.start()]} {byte} {text[inner.end() :]}".strip()
    if "(" in text or ")" in text:
        raise UsageError("The brackets do not match.")
    first, *rest = re.split(r"\s*([-+])\s*", text)
    total = 0 if rest and not first else _term(zx, first)
    for sign, term in zip(rest[::2], rest[1::2], strict=True):
        total += _term(zx, term) * (1 if sign == "+" else -1)
    return total


def address(zx: Machine, text: str) -> BankedAddress:
    """A sum, perhaps after a bank's number and a colon."""
    bank, colon, rest = text.rpartition(":")
    return zx.symbols.banked(number(zx, rest), number(zx, bank) if colon else None)


def seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}\.?[0-9]*|\.[0-9]+", text):
        raise UsageError(f"{text!r} is not a number of seconds.")
    return float(text)


def register_condition(zx: Machine, text: str) -> Condition:
    left, sign, right = _comparison(text, "a == 13")

    def holds(zx: Machine) -> object:
        return _COMPARISONS[sign](number(zx, left), number(zx, right))

    holds(zx)  # so that a misspelling is found now
    return holds


def variable_condition(text: str) -> Condition:
    name, sign, right = _comparison(text, 'n > 3, or a$ = "yes"')
    is_text = name.endswith("$")
    try:
        value = _quoted_text(right) if is_text else float(right)
    except ValueError:
        wanted = "text in quotes" if is_text else "a number"
        raise UsageError(f"{name} cannot be compared with {right}. Give {wanted}.") from None

    def holds(zx: Machine) -> object:
        found = zx.basic.variables.get(name)
        return isinstance(found, str if is_text else int | float) and _COMPARISONS[sign](
            found, value
        )

    return holds


def _quoted_text(text: str) -> str:
    if not re.fullmatch('".*"', text):
        raise ValueError(text)
    return text[1:-1]


def _comparison(text: str, example: str) -> tuple[str, str, str]:
    if not (match := _COMPARISON.fullmatch(text)):
        raise UsageError(f"A condition is one comparison, such as {example}.")
    return match[1], match[2], match[3]


def _term(zx: Machine, text: str) -> int:
    if (value := parse_number(text)) is not None:
        return value
    if is_register(register_name(text)):
        return int(getattr(zx.cpu, register_name(text)))
    if text not in zx.symbols and re.fullmatch("[0-9A-Fa-f]*", text):
        raise UsageError(f"{text!r} is not a number. Write hexadecimal as ${text or '8000'}.")
    return zx.symbols[text]
