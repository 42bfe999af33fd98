"""A program laid out in character cells by the rules of its ROM's LIST, on a page with no end.

Where the ROM would stop, crash or write over earlier rows, the listing goes on.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from zxemu.basic.dialects import INVERSE, Dialect
from zxemu.basic.lines import Kind, Line, pieces, split_lines
from zxemu.basic.numbers import NUMBER_BYTES

COLUMNS = 32
BLACK, WHITE = 0, 7

_COMMA, _BACKSPACE, _RIGHT, _AT, _TAB = 0x06, 0x08, 0x09, 0x16, 0x17
_TRANSPARENT, _CONTRAST = 8, 9
_RET = 0xC9
_TIMEX_STATEMENTS = (0x0C, 0x7B, 0x7D, 0x7F)  # plain characters in a string or a REM
_ZX80_QUOTE, _ZX80_K_CURSOR = 0xD4, 0xB0
# What each of the Spectrum's colour controls sets, and the operands that the ROM accepts.
_COLOUR_CONTROLS = {
    0x10: ("ink", range(10)),
    0x11: ("paper", range(10)),
    0x12: ("flash", (0, 1, _TRANSPARENT)),
    0x13: ("bright", (0, 1, _TRANSPARENT)),
    0x14: ("inverse", (0, 1)),
    0x15: ("over", (0, 1)),
}


@dataclass(frozen=True)
class Pen:
    ink: int = BLACK
    paper: int = WHITE
    flash: int = 0
    bright: int = 0
    inverse: int = 0
    over: int = 0

    def colours(self) -> tuple[int, int]:
        """Ink and paper on a clear screen, with 8 added if they are bright."""
        ink = self.ink if self.ink < _TRANSPARENT else BLACK
        paper = self.paper if self.paper < _TRANSPARENT else WHITE
        if self.paper == _CONTRAST:
            paper = BLACK if ink & 4 else WHITE
        if self.ink == _CONTRAST:
            ink = BLACK if paper & 4 else WHITE
        brightness = 8 if self.bright == 1 else 0
        return ink + brightness, paper + brightness


class Mark(NamedTuple):
    row: int
    column: int
    code: int
    pen: Pen


def typeset(program: bytes, dialect: Dialect) -> tuple[list[Mark], int]:
    """The characters in the order that they are printed, and how many rows they take."""
    kinds = {"zx80": _Zx80Page, "zx81": _Zx81Page}
    page = kinds.get(dialect.name, _SpectrumPage)(dialect)
    for line in split_lines(program, dialect):
        page.list_line(line)
    return page.marks, page.row


class _Page(ABC):
    def __init__(self, dialect: Dialect) -> None:
        self.marks: list[Mark] = []
        self.row = self._column = 0
        self._dialect, self._pen = dialect, Pen()
        self._glyph_codes = {char: code for code, char in reversed(dialect.characters.items())}
        self._is_spaced = False  # so that a keyword needs no space before it

    def list_line(self, line: Line) -> None:
        thousands, rest = divmod(line.number, 1000)
        zero = self._dialect.codes["0"]
        if thousands:
            self._put(zero + thousands)  # above 9, whatever follows the digits in the font
        self._put_text(f"{rest:03}" if thousands else f"{rest:4}")
        self._list_body(line.body)
        self._new_row()

    @abstractmethod
    def _list_body(self, body: bytes) -> None: ...

    def _shown(self, body: bytes) -> Iterator[int]:
        """The ROM takes a number's marker for one anywhere, even in a string or a REM."""
        at = 0
        while at < len(body):
            if body[at] == self._dialect.number_marker:
                at += NUMBER_BYTES
            else:
                yield body[at]
            at += 1

    def _put(self, code: int) -> None:
        if self._column == COLUMNS:
            self._new_row()
        self.marks.append(Mark(self.row, self._column, code, self._pen))
        self._column += 1

    def _put_text(self, text: str) -> None:
        for character in text:
            self._put(self._glyph_codes[character])

    def _put_keyword(self, word: str, leads: bool, trails: bool) -> None:
        """`leads` and `trails` allow a space, which only a letter or a final $ then gets."""
        leads = leads and word[0].isalpha() and not self._is_spaced
        self._is_spaced = trails and (word[-1].isalpha() or word[-1] == "$")
        self._put_text(" " * leads + word + " " * self._is_spaced)

    def _new_row(self) -> None:
        self.row, self._column = self.row + 1, 0


class _SpectrumPage(_Page):
    def _list_body(self, body: bytes) -> None:
        self._is_spaced = False
        remark = _remark_text(body, self._dialect)
        self._print(body[: len(body) - len(remark)])
        pen = self._pen
        self._print(remark, is_remark=True)
        if _is_machine_code(remark):  # whose colours are accidents, and could hide all the rest
            self._pen = pen

    def _print(self, text: bytes, is_remark: bool = False) -> None:
        codes, is_quoted = self._shown(text), False
        for code in codes:
            is_quoted ^= code == ord('"')
            is_plain = (is_remark or is_quoted) and code in _TIMEX_STATEMENTS
            if code in _COLOUR_CONTROLS:
                name, accepted = _COLOUR_CONTROLS[code]
                if (value := next(codes, -1)) in accepted:
                    self._pen = replace(self._pen, **{name: value})
            elif code in (_AT, _TAB):
                column, _ = next(codes, self._column), next(codes, 0)
                if code == _TAB:
                    self._fill_to(column)
            elif code == _COMMA:
                self._fill_to((COLUMNS - 1 - self._column) & 16)
            elif code == _BACKSPACE:
                self._back()
            elif code == self._dialect.newline:
                self._new_row()
            elif code in self._dialect.keywords and not is_plain:
                word = self._dialect.keywords[code]
                self._put_keyword(word, not 0xA5 <= code < 0xC5, not 0xA5 <= code < 0xA8)
            elif code != _RIGHT:  # which the ROM forgets to carry out
                self._put(code if code >= 0x20 else ord("?"))
                if not 0x80 <= code < 0x90:  # block graphics take another way through the ROM
                    self._is_spaced = code == 0x20

    def _fill_to(self, column: int) -> None:
        if spaces := (column - self._column) % COLUMNS:
            self._put_text(" " * spaces)
            self._is_spaced = True

    def _back(self) -> None:
        self.row, self._column = divmod(max(self.row * COLUMNS + self._column - 1, 0), COLUMNS)


def _remark_text(body: bytes, dialect: Dialect) -> bytes:
    length = 0
    for kind, data in pieces(body, dialect):
        length += len(data)
        if kind is Kind.CODE and data[0] == dialect.tokens["REM"]:
            break
    return body[length:]


def _is_machine_code(remark: bytes) -> bool:
    """Whether it ends in RET, or has a control code that nobody would put there to be seen."""
    codes = iter(remark)
    for code in codes:
        if code in _COLOUR_CONTROLS:
            if next(codes, None) not in _COLOUR_CONTROLS[code][1]:
                return True
        elif code < 0x20 and code not in (_COMMA, _BACKSPACE):
            return True
    return remark.endswith(bytes([_RET]))


class _Zx81Page(_Page):
    def _list_body(self, body: bytes) -> None:
        self._put_text(" ")  # where the cursor goes
        self._is_spaced = True
        for code in self._shown(body):
            if code == self._dialect.newline:
                self._new_row()
            elif code in self._dialect.keywords:
                self._put_token(code)
            else:
                self._put(self._glyph_codes["?"] if code & 0x40 else code)
                self._is_spaced &= code == 0  # a space leaves it as it was

    def _put_token(self, code: int) -> None:
        self._put_keyword(self._dialect.keywords[code], code >= 0xD8, code >= INVERSE)


class _Zx80Page(_Zx81Page):
    def _list_body(self, body: bytes) -> None:
        """An inverse K is the editor's cursor, which shows as L after a keyword."""
        stored = bytes([_ZX80_QUOTE, _ZX80_K_CURSOR])
        shown = bytes([self._glyph_codes['"'], INVERSE | self._glyph_codes["L"]])
        super()._list_body(body.translate(bytes.maketrans(stored, shown)))

    def _put_token(self, code: int) -> None:
        self._put_keyword(self._dialect.keywords[code], True, True)
