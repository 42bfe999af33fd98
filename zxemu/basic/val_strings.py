"""Finding keywords spelled out in a string that VAL will evaluate. The ROM knows only tokens."""

import re
from collections.abc import Collection, Iterator

from zxemu.basic.dialects import Dialect
from zxemu.basic.lines import Kind, pieces

_OPERATORS = ("AND", "OR", "NOT", "FN", "TO", "<=", ">=", "<>", "**")
_WORD_OR_SIGN = re.compile(r'"[^"]*"|([A-Z][A-Z0-9]*\$?|<=|>=|<>|\*\*)')


def spelled_keyword(body: bytes, dialect: Dialect, names: Collection[str]) -> str | None:
    """The first such keyword in a line. `names` are the words of variables' names, in capitals."""
    keywords = [word for word in (*dialect.functions, *_OPERATORS) if word in dialect.tokens]
    for text in _evaluated_strings(body, dialect):
        for word in _WORD_OR_SIGN.findall(text.upper()):
            starts = [keyword for keyword in keywords if word.startswith(keyword)]
            if starts and word not in names:
                return max(starts, key=len)
    return None


def _evaluated_strings(body: bytes, dialect: Dialect) -> Iterator[str]:
    """The literals that follow a VAL, or stand directly in the brackets that follow it."""
    evaluators = {dialect.tokens.get("VAL"), dialect.tokens.get("VAL$")}
    characters = dialect.characters | {code: word for word, code in dialect.tokens.items()}
    brackets: list[bool] = []  # for each open one, whether VAL takes what it holds
    is_taken = in_string = False
    text = before = ""
    for kind, data in pieces(body, dialect):
        shown = characters.get(data[0], " ")
        if kind is Kind.TEXT:
            text += '"' if shown == '""' else shown if len(shown) == 1 else " "
        elif kind is not Kind.CODE:
            continue
        elif shown == '"':
            in_string = not in_string
            if in_string:
                text += '"' * (before == '"')
        else:
            if text and is_taken and before == '"':
                yield text
            text = ""
            if shown == "(":
                brackets.append(is_taken)
            elif shown == ")" and brackets:
                brackets.pop()
            is_inside = shown in ("(", "+") and bool(brackets) and brackets[-1]
            is_taken = data[0] in evaluators or is_inside
        before = shown if kind is Kind.CODE else before
    if text and is_taken:
        yield text
