"""Telling whose escapes a listing uses, where the same text means different things to each."""

import re
from collections.abc import Iterator
from dataclasses import replace

from zxemu.basic import bas2tap
from zxemu.basic.dialects import Dialect
from zxemu.basic.escapes import Style, TextError, unescape
from zxemu.basic.rows import SourceLine
from zxemu.errors import FormatError

_Found = tuple[SourceLine, re.Match[str]]

_BACKSLASH_OR_BRACES = re.compile(rf"\\.?|{bas2tap.ESCAPE.pattern}", re.ASCII)
_SPECTRUM_KINDS = re.compile(
    r"\\(?:(?P<either>[a-f][0-9a-f])|(?P<eightyone>[0-9][0-9a-f]|_[a-u])|(?P<zmakebas>[a-u{#*])|.)",
    re.IGNORECASE,
)
_ZX8X_KINDS = re.compile(
    r"(?P<eightyone>%|\\(?:##|~~|!!|[A-Fa-f][0-9A-Fa-f]|[0-9][A-Fa-f]))"
    r"|\\(?:,,|;;|@@|[0-9]{2}|[ '.:]{2})"
    r"|(?P<zmakebas>`|\\(?:[!|][:.']|[-\\@$?()<>=+*/;,0-9]))|\\."
)


def listing_style(lines: list[SourceLine], name: str, dialect: Dialect) -> Style:
    """By the `#escapes` line, or else by the escapes that only one program has."""
    named = next((line.directive[1] for line in lines if line.directive[0] == "escapes"), None)
    labels = next((line.labels for line in lines if line.labels), {})
    if named:
        maker = named.lower()
        return Style(maker == "eightyone", maker == "bas2tap", maker == "zmakebas", labels)
    if not dialect.is_spectrum:
        return _zx8x_style(lines, name, dialect, Style(labels=labels))
    if _is_bas2tap(lines, name, dialect):
        return Style(is_bas2tap=True, labels=labels)
    return Style(is_eightyone=_uses_hex_letters(lines, name), labels=labels)


def _all(pattern: re.Pattern[str], lines: list[SourceLine]) -> Iterator[_Found]:
    basic = (line for line in lines if line.directive[0] in (None, "Var"))
    return ((line, match) for line in basic for match in pattern.finditer(line.text))


def _is_bas2tap(lines: list[SourceLine], name: str, dialect: Dialect) -> bool:
    found = list(_all(_BACKSLASH_OR_BRACES, lines))
    braces = [(line, match) for line, match in found if match[0][0] == "{"]
    if not braces:
        return False
    defines_udgs = any(_all(re.compile(r'USR\s*"', re.IGNORECASE), lines))
    is_telling = any(
        bas2tap.TELLTALE.match(match[0]) or (defines_udgs and len(match[0]) == len("{A}"))
        for _, match in braces
    )
    # bas2tap has no backslash escapes and no labels, and `list --exact` starts with #model.
    has_backslash = len(braces) < len(found)
    is_anothers = any(line.labels or line.directive[0] == "model" for line in lines) or (
        has_backslash and all(_has_sound_escapes(line, dialect) for line in lines)
    )
    if is_telling and not is_anothers:
        return True
    line, match = braces[0]
    cure = "If it is bas2tap's escape, add the line #escapes bas2tap. If not, write \\{123} for {."
    line.warn(name, match.start(), f"{match[0]} is read as text. {cure}")
    return False


def _has_sound_escapes(line: SourceLine, dialect: Dialect) -> bool:
    try:
        unescape(line.statements, dialect)
    except TextError:
        return False
    return True


def _uses_hex_letters(lines: list[SourceLine], name: str) -> bool:
    r"""Whether \AF is EightyOne's byte or zmakebas's UDG, going by the file's other escapes."""
    if name.lower().endswith(".b82"):
        return True
    first = _first_of_each_kind(_SPECTRUM_KINDS, lines)
    is_eightyone, is_zmakebas = "eightyone" in first, "zmakebas" in first
    if "either" in first and is_eightyone == is_zmakebas:
        line, match = first["either"]
        udg = f"\\_{match[1][0].upper()}{match[1][1]}"
        cure = f"Write {udg} for a UDG and a character, or \\{{0x{match[1]}}} for one byte."
        if is_eightyone:
            raise FormatError(
                line.complaint(name, match.start(), f"{match[0]} is ambiguous. {cure}")
            )
        line.warn(name, match.start(), f"{match[0]} is read as a UDG. {cure}")
    return is_eightyone and not is_zmakebas


def _zx8x_style(lines: list[SourceLine], name: str, dialect: Dialect, usual: Style) -> Style:
    kinds = _first_of_each_kind(_ZX8X_KINDS, lines)
    if dialect.name != "zx81" or "eightyone" in kinds or not (usual.labels or "zmakebas" in kinds):
        return usual
    style = replace(usual, is_zmakebas=True)
    for line in lines:
        if (offset := _first_difference(line.statements, dialect, usual, style)) is not None:
            message = r"read as zmakebas does, to which small letters, \" and \0 to \9 are inverse."
            cure = "Add the line #escapes zmakebas if that is right, or else #escapes eightyone."
            line.warn(name, line.statements_offset + offset, f"{message} {cure}")
            break
    return style


def _first_difference(text: str, dialect: Dialect, one: Style, other: Style) -> int | None:
    try:
        (first, offsets), (second, _) = unescape(text, dialect, one), unescape(text, dialect, other)
    except TextError:
        return None
    return next((at for at, a, b in zip(offsets, first, second, strict=False) if a != b), None)


def _first_of_each_kind(kinds: re.Pattern[str], lines: list[SourceLine]) -> dict[str, _Found]:
    first: dict[str, _Found] = {}
    for line, match in _all(kinds, lines):
        first.setdefault(match.lastgroup or "", (line, match))
    return first
