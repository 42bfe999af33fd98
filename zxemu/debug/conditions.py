"""Conditions written as text: comparisons and flags, joined by `and`, `or` and `not`."""

import operator
import re
from collections.abc import Callable

from zxemu.board.board import Board
from zxemu.debug.operands import FLAG_BITS, Operands
from zxemu.errors import UsageError
from zxemu.firmware.basic import Basic
from zxemu.symbols import Symbols

Test = Callable[[], bool]

_COMPARISONS = {
    "==": operator.eq, "!=": operator.ne, "<>": operator.ne, "<=": operator.le, ">=": operator.ge,
    "=": operator.eq, "<": operator.lt, ">": operator.gt,
}  # fmt: skip
_COMPARISON = re.compile(rf"\s*(.+?)\s*({'|'.join(_COMPARISONS)})\s*(.+?)\s*")
_NOT = re.compile(r"not(?:\s+(?![-+=<>!\s])|(?=\())", re.I)  # a variable may be called "not"
_JUMP_CONDITIONS = {
    "z": ("zero", True), "nz": ("zero", False), "c": ("carry", True), "nc": ("carry", False),
    "pe": ("parity", True), "po": ("parity", False), "m": ("sign", True), "p": ("sign", False),
}  # fmt: skip
_MOST_NESTINGS = 50


def register_condition(board: Board, symbols: Symbols, text: str) -> Test:
    """Of registers, flags and memory."""
    operands = Operands(board, symbols)

    def simple(part: str) -> Test:
        name = part.lower()
        if name in FLAG_BITS or name in _JUMP_CONDITIONS:
            flag, wanted = _JUMP_CONDITIONS.get(name, (name, True))
            return lambda: bool(board.cpu.f & FLAG_BITS[flag]) == wanted
        left, sign, right = _comparison(part, "a == 13, or a flag, such as carry")

        def holds() -> bool:
            return bool(_COMPARISONS[sign](operands.number(left), operands.number(right)))

        holds()  # so that a misspelling is found now
        return holds

    return _joined(text, simple)


def variable_condition(board: Board, text: str) -> Test:
    """Of BASIC's variables. A comparison with one that does not exist is false."""

    def simple(part: str) -> Test:
        name, sign, right = _comparison(part, 'n > 3, or a$ = "yes"')
        is_text = name.endswith("$")
        try:
            value = _quoted_text(right) if is_text else float(right)
        except ValueError:
            wanted = "text in quotes" if is_text else "a number"
            raise UsageError(f"{name} cannot be compared with {right}. Give {wanted}.") from None

        def holds() -> bool:
            found = Basic(board).variables.get(name)
            return isinstance(found, str if is_text else int | float) and bool(
                _COMPARISONS[sign](found, value)
            )

        return holds

    return _joined(text, simple)


def _joined(text: str, simple: Callable[[str], Test]) -> Test:
    """`or` binds least, then `and`, then `not`."""
    text = text.strip()
    outline = _outline(text)
    if len(re.findall(r"\(|\bnot\b", text, re.I)) > _MOST_NESTINGS:
        raise UsageError(f"A condition can have {_MOST_NESTINGS} brackets and `not`s at most.")
    if either := _parts(text, outline, "or", simple):
        return lambda: any(test() for test in either)
    if both := _parts(text, outline, "and", simple):
        return lambda: all(test() for test in both)
    if word := _NOT.match(text):
        opposite = _joined(text[word.end() :], simple)
        return lambda: not opposite()
    if re.fullmatch(r"\(_*\)", outline):
        return _joined(text[1:-1], simple)
    return simple(text)


def _parts(text: str, outline: str, word: str, simple: Callable[[str], Test]) -> list[Test]:
    """What the word joins. Empty if it joins nothing."""
    joints = re.finditer(rf'(?<=[\s)"]){word}(?=[\s(])(?!\s*[-+=<>!]=?\s)', outline, re.I)
    edges = [0, *(edge for joint in joints for edge in joint.span()), len(text)]
    spans = zip(edges[::2], edges[1::2], strict=True)
    return [_joined(text[start:end], simple) for start, end in spans] if len(edges) > 2 else []


def _outline(text: str) -> str:
    """The text, with underscores for whatever is inside quotes or brackets."""
    outline, depth = "", 0
    for character in re.sub('"[^"]*"', lambda text: f'"{"_" * (len(text[0]) - 2)}"', text):
        depth -= character == ")"
        outline += "_" if depth > 0 else character
        depth += character == "("
    return outline


def _quoted_text(text: str) -> str:
    if not re.fullmatch('".*"', text):
        raise ValueError(text)
    return text[1:-1]


def _comparison(text: str, example: str) -> tuple[str, str, str]:
    if not (match := _COMPARISON.fullmatch(text)):
        raise UsageError(
            f"{text!r} is no condition. Give one comparison, such as {example}. "
            "Join several with `and` or `or`."
        )
    return match[1], match[2], match[3]
