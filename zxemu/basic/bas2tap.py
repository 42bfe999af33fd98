"""bas2tap's escapes, which stand in braces with no backslash: {INK 2}, {A}, {+1}, {(C)}, {7F}."""

import re

from zxemu.basic.dialects import DIALECTS, FIRST_UDG

_FIRST_CONTROL, _FIRST_GRAPHIC = 0x10, 0x80
_CONTROLS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB")
_BYTE = "(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])"

# Nobody would print these as they stand, whereas {a} and {10} may well be text.
TELLTALE = re.compile(
    rf"(?i:\{{(?:\(C\)|[+-][1-8]|(?:{'|'.join(_CONTROLS[:6])}|TAB) *{_BYTE}"
    rf"|(?:AT|TAB) *{_BYTE}, *{_BYTE})\}})",
    re.ASCII,
)
ESCAPE = re.compile(rf"{TELLTALE.pattern}|(?i:\{{(?:[A-U]|[0-9A-F]{{2}}|CODE|CAT)\}})", re.ASCII)


def escaped_codes(escape: str) -> list[int]:
    """The bytes for a match of ESCAPE."""
    body = escape[1:-1].upper()
    spectrum = DIALECTS["48k"]
    if body in spectrum.tokens:
        return [spectrum.tokens[body]]
    if body == "(C)":
        return [spectrum.codes["©"]]
    if body[0] in "+-":  # the graphic on that key, which SHIFT inverts
        return [_FIRST_GRAPHIC + (int(body[1]) % 8 ^ (0xF if body[0] == "+" else 0))]
    if len(body) == 1:
        return [FIRST_UDG + ord(body) - ord("A")]
    if len(body) == 2:
        return [int(body, 16)]
    name, *operands = re.findall("[A-Z]+|[0-9]+", body)
    if name == "TAB" and len(operands) == 1:
        operands.append("0")  # the column's high byte
    return [_FIRST_CONTROL + _CONTROLS.index(name), *map(int, operands)]
