"""What is typed after a command at the debugger's prompt: numbers and conditions."""

import operator
import re
from typing import TYPE_CHECKING

from zxemu.debug.breakpoints import Condition
from zxemu.errors import UsageError
from zxemu.machine.cpu import is_register
from zxemu.machine.symbols import parse_number

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_COMPARISONS = {
    "==": operator.eq, "!=": operator.ne, "<>": operator.ne, "<=": operator.le, ">=": operator.ge,
    "=": operator.eq, "<": operator.lt, ">": operator.gt,
}  # fmt: skip
_COMPARISON = re.compile(rf"\s*(.+?)\s*({'|'.join(_COMPARISONS)})\s*(.+?)\s*")


def register_name(text: str) -> str:
    return text.lower().replace("'", "_")


def number(zx: "Machine", text: str) -> int:
    """A sum of numbers, symbols and registers. In brackets, the byte at that address."""
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):
        return zx.memory[number(zx, text[1:-1]) & 0xFFFF]
    first, *rest = re.split(r"\s*([-+])\s*", text)
    total = _term(zx, first)
    for sign, term in zip(rest[::2], rest[1::2], strict=True):
        total += _term(zx, term) * (1 if sign == "+" else -1)
    return total


def seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}\.?[0-9]*|\.[0-9]+", text):
        raise UsageError(f"{text!r} is not a number of seconds.")
    return float(text)


def register_condition(zx: "Machine", text: str) -> Condition:
    left, sign, right = _comparison(text, "a == 13")

    def holds(zx: "Machine") -> object:
        return _COMPARISONS[sign](number(zx, left), number(zx, right))

    holds(zx)  # so that a misspelling is found now
    return holds


def variable_condition(text: str) -> Condition:
    name, sign, right = _comparison(text, 'n > 3, or a$ = "yes"')
    try:
        is_text = name.endswith("$") and right[0] == right[-1] == '"'
        value = right[1:-1] if is_text else float(right)
    except ValueError:
        raise UsageError(f"{name} cannot be compared with {right}.") from None

    def holds(zx: "Machine") -> object:
        found = zx.basic.variables.get(name)
        return isinstance(found, str if is_text else int | float) and _COMPARISONS[sign](
            found, value
        )

    return holds


def _comparison(text: str, example: str) -> tuple[str, str, str]:
    if not (match := _COMPARISON.fullmatch(text)):
        raise UsageError(f"A condition is one comparison, such as {example}.")
    return match[1], match[2], match[3]


def _term(zx: "Machine", text: str) -> int:
    if (value := parse_number(text)) is not None:
        return value
    if is_register(register_name(text)):
        return int(getattr(zx.cpu, register_name(text)))
    if text not in zx.symbols and re.fullmatch("[0-9A-Fa-f]*", text):
        raise UsageError(f"{text!r} is not a number. Write hexadecimal as ${text or '8000'}.")
    return zx.symbols[text]
