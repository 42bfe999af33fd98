"""Stored programs as text: plain for reading, or exact so that it builds to the same bytes."""

import math
import re
from collections.abc import Container
from functools import cache
from itertools import pairwise

from zxemu.basic import bas2tap
from zxemu.basic.dialects import FIRST_UDG, LAST_LINE_NUMBER, Dialect
from zxemu.basic.escapes import VERBATIM_ESCAPE, character_codes, numeric_escape, spellings
from zxemu.basic.lines import Kind, Line, Piece, pieces, split_lines
from zxemu.basic.numbers import number_value
from zxemu.basic.syntax import read_lines

_HEX_BYTES_PER_ROW = 32
_LONGEST_BRACES = 24  # of the text that might be taken for an escape of bas2tap's
_ROUNDING = 1e-8  # by which ROMs and other tokenisers differ over a number
_UNSPACED = ("RND", "INKEY$", "PI", "FREE", "OPEN #", "CLOSE #")
_INFIXES = ("OR", "AND", "LINE", "THEN", "TO", "STEP")


def list_program(program: bytes, dialect: Dialect, exact: bool = False) -> str:
    """The listing, with a newline after each line."""
    lines = split_lines(program, dialect)
    if exact:
        return _exact_listing(program, lines, dialect)
    texts = _plain_texts([line.body for line in lines], dialect)
    rows = zip(lines, texts, strict=True)
    return "".join(f"{line.number} {text}".rstrip() + "\n" for line, text in rows)


def list_line(body: bytes, dialect: Dialect) -> str:
    """A line's statements, spaced as the ROM lists them."""
    return _plain_text(list(pieces(body, dialect)), dialect)


def _plain_text(
    parts: list[Piece], dialect: Dialect, hidden: Container[int] = (), may_be_code: bool = False
) -> str:
    """`hidden` has the places of the hidden numbers to show."""
    space = bytes([dialect.codes[" "]])
    shown = [
        part
        for at, part in enumerate(parts)
        if part.kind in (Kind.CODE, Kind.TEXT) or part.data == space or at in hidden
    ]
    remark = shown[_remark_start(shown, dialect) :]
    spelled = spellings(dialect, False)
    is_code = may_be_code or any(
        spelled[data[0]] == numeric_escape(data[0], dialect) and data[0] not in dialect.keywords
        for _, data in remark
    )
    return _joined(shown, dialect, False, len(shown) - (0 if is_code else len(remark))).strip()


def _plain_texts(bodies: list[bytes], dialect: Dialect) -> list[str]:
    """Each line as the ROM lists it, with whatever more it needs to build to the same meaning."""
    lines = [list(pieces(body, dialect)) for body in bodies]
    # Machine code is usually kept in a REM in the first line, whose address is known.
    reads_memory = any(_reads_memory(parts, dialect) for parts in lines)
    holds_code = [reads_memory and at == 0 for at in range(len(lines))]
    texts = [_plain_text(p, dialect, (), code) for p, code in zip(lines, holds_code, strict=True)]
    for at, reading in enumerate(read_lines(texts, dialect)):
        if reading.error:  # which `build` will point out
            continue
        stored = _significant(lines[at], dialect)
        built = _significant(list(pieces(reading.body, dialect)), dialect)
        if [part.data for part in stored.values() if part.kind is not Kind.HIDDEN] != [
            part.data for part in built.values() if part.kind is not Kind.HIDDEN
        ]:
            texts[at] = _exact_forms(bodies[at], dialect)[-1]
        elif odd := _odd_numbers(stored, built):
            texts[at] = _plain_text(lines[at], dialect, odd, holds_code[at])
    return texts


def _reads_memory(parts: list[Piece], dialect: Dialect) -> bool:
    code = [data[0] for kind, data in parts if kind is Kind.CODE]
    readers = dialect.tokens.get("USR"), dialect.tokens.get("PEEK")
    is_spelled = readers[0] is None  # on the ZX80
    if is_spelled:
        return bool(re.search("USR|PEEK", "".join(dialect.characters.get(c, " ") for c in code)))
    return any(a in readers and b != dialect.codes['"'] for a, b in pairwise(code))


def _remark_start(parts: list[Piece], dialect: Dialect) -> int:
    rem = Piece(Kind.CODE, bytes([dialect.tokens["REM"]]))
    return parts.index(rem) + 1 if rem in parts else len(parts)


def _significant(parts: list[Piece], dialect: Dialect) -> dict[int, Piece]:
    """The pieces that decide what a line does, by their places."""
    before_remark = enumerate(parts[: _remark_start(parts, dialect)])
    code = [(at, part) for at, part in before_remark if part.kind is not Kind.BLANK]
    names = {code for character, code in dialect.codes.items() if character.isalpha()}
    names.add(dialect.codes["$"])
    return {
        at: part
        for (_, before), (at, part) in pairwise([*code[:1], *code])
        # After a parameter of DEF FN, they hold whatever it was last called with.
        if part.kind is not Kind.HIDDEN or before.data[0] not in names
    }


def _odd_numbers(stored: dict[int, Piece], built: dict[int, Piece]) -> set[int]:
    """The places of the hidden numbers that are not what their digits say."""
    usual = (number_value(data[1:]) for kind, data in built.values() if kind is Kind.HIDDEN)
    return {
        at
        for at, (kind, data) in stored.items()
        if kind is Kind.HIDDEN
        and not math.isclose(number_value(data[1:]), next(usual, math.nan), rel_tol=_ROUNDING)
    }


def hex_rows(directive: str, data: bytes) -> str:
    starts = range(0, len(data), _HEX_BYTES_PER_ROW)
    return "".join(f"#{directive} {data[at : at + _HEX_BYTES_PER_ROW].hex()}\n" for at in starts)


def _exact_listing(program: bytes, lines: list[Line], dialect: Dialect) -> str:
    whole = [line for line in lines if line.is_whole]
    texts = dict(zip(whole, _exact_texts([line.body for line in whole], dialect), strict=True))
    numbers = [line.number for line in whole]
    is_regular = numbers == sorted(set(numbers)) and max(numbers, default=0) <= LAST_LINE_NUMBER
    listing = [] if is_regular else ["#unordered\n"]
    done = 0
    for line in whole:
        listing += [
            hex_rows("bytes", program[done : line.offset]),
            f"{line.number} {texts[line]}\n",
        ]
        done = line.offset + len(line.stored(dialect))
    return "".join(listing) + hex_rows("bytes", program[done:])


def _exact_texts(bodies: list[bytes], dialect: Dialect) -> list[str]:
    """The most readable text for each line that is proved to tokenise to the same bytes."""
    forms = [_exact_forms(body, dialect) for body in bodies]
    while True:
        texts = [line_forms[0] for line_forms in forms]
        readings = read_lines(texts, dialect)
        wrong = [
            line_forms
            for line_forms, body, reading in zip(forms, bodies, readings, strict=True)
            if len(line_forms) > 1 and (reading.error or reading.body != body)
        ]
        if not wrong:
            return texts
        for line_forms in wrong:
            del line_forms[0]


def _exact_forms(body: bytes, dialect: Dialect) -> list[str]:
    parts = list(pieces(body, dialect))
    bare = _joined([part for part in parts if part.kind is not Kind.HIDDEN], dialect, exact=True)
    # Show only those hidden numbers that the digits do not give.
    expected = pieces(read_lines([bare], dialect)[0].body, dialect)
    usual = (piece for piece in expected if piece.kind is Kind.HIDDEN)
    odd = [part for part in parts if part.kind is not Kind.HIDDEN or part != next(usual, None)]
    literal = [part if part.kind is Kind.HIDDEN else Piece(Kind.TEXT, part.data) for part in parts]
    natural = _joined(odd, dialect, exact=True)
    verbatim = VERBATIM_ESCAPE + _joined(literal, dialect, exact=True)
    # A line that starts otherwise might be taken for the tail of a wrapped one.
    return [natural, verbatim] if re.match(r"[A-Z]|\\\{|\\00", natural) else [verbatim]


def _joined(
    parts: list[Piece], dialect: Dialect, exact: bool, prose_start: int | None = None
) -> str:
    """From `prose_start` on, keywords in text are spelled out: it is a REM for people to read."""
    spelled = spellings(dialect, exact)
    remark_start = _remark_start(parts, dialect)
    words = [""]
    for at, (kind, data) in enumerate(parts):
        keyword = _keyword(data[0], kind, dialect)
        is_literal = kind is Kind.TEXT and (prose_start is None or at < prose_start)
        if kind is Kind.HIDDEN:
            words.append(f"\\{{={data[1:].hex().upper()}}}")
        elif exact and (kind is Kind.BLANK or len(data) > 1):
            words += [numeric_escape(code, dialect) for code in data]
        elif keyword is None:
            if re.fullmatch(r"\\[a-f][0-9A-Fa-f]", words[-1] + spelled[data[0]]):
                words[-1] = numeric_escape(FIRST_UDG + int(words[-1][1], 16) - 10, dialect)
            word = spelled[data[0]]
            is_misread = is_literal and character_codes(dialect).get(word, data[0]) != data[0]
            words.append(spellings(dialect, True)[data[0]] if is_misread else word)
        elif is_literal and (exact or keyword != '""' or at >= remark_start):
            words.append(f"\\{{{keyword}}}")
        else:
            spaced = _spaced(keyword, dialect)
            words.append(spaced.lstrip() if words[-1][-1:] in ("", " ") else spaced)
    if exact and parts and parts[-1].kind is Kind.TEXT and words[-1].endswith(" "):
        words[-1] = numeric_escape(parts[-1].data[-1], dialect)  # editors drop trailing spaces
    for at, word in enumerate(words):
        if word == "{" and bas2tap.ESCAPE.match("".join(words[at : at + _LONGEST_BRACES])):
            words[at] = numeric_escape(ord(word), dialect)
    return "".join(words).rstrip()


def _keyword(code: int, kind: Kind, dialect: Dialect) -> str | None:
    """The keyword for a byte. In text, those that the 128K and TS2068 added are characters."""
    keyword = dialect.keywords.get(code)
    if keyword is None or len(keyword) == 1:
        return None
    is_added = dialect.is_spectrum and code < dialect.tokens["RND"]
    return None if is_added and kind is Kind.TEXT else keyword


@cache
def _spaced(keyword: str, dialect: Dialect) -> str:
    before = keyword in dialect.statements or keyword in _INFIXES
    after = keyword[0].isalpha() and keyword not in _UNSPACED
    return " " * before + keyword + " " * after
