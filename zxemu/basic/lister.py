"""Stored programs as text: plain for reading, or exact so that it builds to the same bytes."""

import re
from functools import cache

from zxemu.basic.dialects import FIRST_UDG, LAST_LINE_NUMBER, Dialect
from zxemu.basic.escapes import VERBATIM_ESCAPE, numeric_escape, spellings
from zxemu.basic.lines import Kind, Line, Piece, pieces, split_lines
from zxemu.basic.syntax import read_lines

_HEX_BYTES_PER_ROW = 32
_UNSPACED = ("RND", "INKEY$", "PI", "FREE", "OPEN #", "CLOSE #")
_INFIXES = ("OR", "AND", "LINE", "THEN", "TO", "STEP")


def list_program(program: bytes, dialect: Dialect, exact: bool = False) -> str:
    """The listing, with a newline after each line."""
    lines = split_lines(program, dialect)
    if exact:
        return _exact_listing(program, lines, dialect)
    return "".join(
        f"{line.number} {list_line(line.body, dialect)}".rstrip() + "\n" for line in lines
    )


def list_line(body: bytes, dialect: Dialect) -> str:
    """A line's statements, spaced as the ROM lists them."""
    space = bytes([dialect.codes[" "]])
    shown = [
        piece
        for piece in pieces(body, dialect)
        if piece.kind in (Kind.CODE, Kind.TEXT) or piece.data == space
    ]
    return _joined(shown, dialect, exact=False).strip()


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


def _joined(parts: list[Piece], dialect: Dialect, exact: bool) -> str:
    spelled = spellings(dialect, exact)
    words = [""]
    for kind, data in parts:
        keyword = _keyword(data[0], kind, dialect)
        if kind is Kind.HIDDEN:
            words.append(f"\\{{={data[1:].hex().upper()}}}")
        elif exact and (kind is Kind.BLANK or len(data) > 1):
            words += [numeric_escape(code, dialect) for code in data]
        elif keyword is None:
            if exact and re.fullmatch(r"\\[a-f][0-9A-Fa-f]", words[-1] + spelled[data[0]]):
                words[-1] = numeric_escape(FIRST_UDG + int(words[-1][1], 16) - 10, dialect)
            words.append(spelled[data[0]])
        elif exact and kind is Kind.TEXT:
            words.append(f"\\{{{keyword}}}")
        else:
            spaced = _spaced(keyword, dialect)
            words.append(spaced.lstrip() if words[-1][-1:] in ("", " ") else spaced)
    if exact and parts and parts[-1].kind is Kind.TEXT and words[-1].endswith(" "):
        words[-1] = numeric_escape(parts[-1].data[-1], dialect)  # editors drop trailing spaces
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
