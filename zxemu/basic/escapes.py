"""The backslash escapes of zmakebas, BASin and EightyOne, and Unicode forms, in both directions.

Reading turns each escape into a "raw" character, which stands for one byte and nothing else.
"""

import re
from dataclasses import dataclass, field
from functools import cache

from zxemu.basic import bas2tap
from zxemu.basic.dialects import FIRST_UDG, INVERSE, Dialect
from zxemu.basic.labels import label_at
from zxemu.formats.text import escaped

VERBATIM_ESCAPE = r"\{verbatim}"
VERBATIM = "\U000f0100"  # what that escape becomes

_FIRST_RAW = 0xF0000  # a private-use plane
_UDG_LETTERS = "abcdefghijklmnopqrstu"
_COLOUR_CODES = {"i": 16, "p": 17, "f": 18, "b": 19, "v": 20, "o": 21}
_COLOUR_ITEM = re.compile(r"([ipfbo])([0-9])|(v)([in])")

# Block graphics by their left and right columns: ' is the top square, . the bottom and : both.
_DRAWINGS = dict(
    zip(
        [left + right for left in " '.:" for right in " '.:"],
        " ▝▗▐▘▀▚▜▖▞▄▟▌▛▙█",
        strict=True,
    )
)
_GREYS = {"##": "▒", ",,": "\U0001fb8f", "~~": "\U0001fb8e"}
_INVERSE_GREYS = {"@@": "\U0001fb90", ";;": "\U0001fb91", "!!": "\U0001fb92"}
_ZMAKEBAS_GREYS = {"!:": "##", "!.": ",,", "!'": "~~", "|:": "@@", "|.": ";;", "|'": "!!"}
_ZMAKEBAS_INVERSES = '0123456789"$:?()><=+-*/;,.'  # each after a backslash

# What word processors and web pages put in place of ASCII.
_LOOK_ALIKES = {"≤": "<=", "≥": ">=", "≠": "<>", "…": "...", "×": "*", "÷": "/"}
_LOOK_ALIKES |= dict.fromkeys("‘’′", "'") | dict.fromkeys("‐‑–—−", "-")
_LOOK_ALIKES |= dict.fromkeys("\xa0\u2007\u2009\u202f", " ")
_LOOK_ALIKES |= dict.fromkeys("\ufe0e\ufe0f\ufeff\u200b", "")

_SPECTRUM_ESCAPE = r"\\(?:\{[^}]*\}|#[0-9]{3}|_[A-Ua-u]|[ '.:](?:[ '.:]|$)|HEX|.?)"
_ZX8X_ESCAPE = r"%.?|`|\\(?:\{[^}]*\}|[ '.:](?:[ '.:]|$)|[!|][:.']|([#,~@;!])\1|[0-9A-Fa-f]{2}|.?)"
_ZMAKEBAS_ZX81_ESCAPE = r"`|\\(?:\{[^}]*\}|[ '.:](?:[ '.:]|$)|[!|][:.']|.?)"
_LONGEST_MESSAGE = 240


class TextError(Exception):
    """Something wrong at an offset in the text of one line."""

    def __init__(self, offset: int, message: str) -> None:
        if len(message) > _LONGEST_MESSAGE:  # it quotes a very long word
            message = f"{message[: _LONGEST_MESSAGE // 2]}...{message[-_LONGEST_MESSAGE // 2 :]}"
        self.offset = offset
        self.message = escaped(message)
        super().__init__(offset, self.message)


@dataclass(frozen=True)
class Style:
    """Whose reading to take, where the programs that make listings disagree."""

    is_eightyone: bool = False  # on a Spectrum, \AF is one byte, and not a UDG and an F
    is_bas2tap: bool = False  # on a Spectrum, braces make escapes, and a backslash is itself
    is_zmakebas: bool = False  # on a ZX81, \1 and \" are inverse, as are small letters in text
    labels: dict[str, int] = field(default_factory=dict)


USUAL_STYLE = Style()


def raw(*codes: int) -> str:
    return "".join(chr(_FIRST_RAW + code) for code in codes)


def raw_code(character: str) -> int | None:
    code = ord(character) - _FIRST_RAW if character else -1
    return code if 0 <= code <= 0xFF else None


def unescape(text: str, dialect: Dialect, style: Style = USUAL_STYLE) -> tuple[str, list[int]]:
    """The text with raw characters for escapes, and the offset that each character came from."""
    escape = _escape_pattern(dialect, style)
    look_alikes = _LOOK_ALIKES | ({} if '"' in text else dict.fromkeys("“”„", '"'))
    has_inverses = style.is_zmakebas and not dialect.is_spectrum
    remark = _remark_offset(text) if has_inverses or style.labels else len(text)
    pieces: list[str] = []
    offsets: list[int] = []
    offset, in_string = 0, False
    while offset < len(text):
        character, end = text[offset], offset + 1
        if match := escape.match(text, offset):
            piece, end = _escape_piece(match, dialect, has_inverses), match.end()
        elif character == "@" and style.labels and offset < remark:
            label = label_at(text, end, style.labels)
            if label is None:
                word = re.compile(r"@\w*").findall(text, offset)[0]
                raise TextError(offset, rf"there is no label {word}. Define it, or write \@ for @.")
            piece, end = str(style.labels[label]), end + len(label)
        elif has_inverses and "a" <= character <= "z" and (in_string or offset >= remark):
            piece = raw(dialect.codes[character.upper()] | INVERSE)
        else:
            piece = look_alikes.get(character, character)
            in_string ^= piece == '"'
        pieces.append(piece)
        offsets += [offset] * len(piece)
        offset = end
    return "".join(pieces), [*offsets, len(text)]


def _remark_offset(text: str) -> int:
    """Where the text of a REM starts, or else where the line ends."""
    found = re.finditer(r'"(?:\\.|[^"\\])*+"?|(?:^|:|THEN)\s*+(REM)', text, re.IGNORECASE)
    return next((match.end() for match in found if match[1]), len(text))


def _escape_pattern(dialect: Dialect, style: Style) -> re.Pattern[str]:
    if not dialect.is_spectrum:
        return re.compile(_ZMAKEBAS_ZX81_ESCAPE if style.is_zmakebas else _ZX8X_ESCAPE)
    if style.is_bas2tap:
        return bas2tap.ESCAPE
    hex_pair = "[0-9A-Fa-f]{2}" if style.is_eightyone else "[0-9][0-9A-Fa-f]"
    return re.compile(_SPECTRUM_ESCAPE.replace("HEX", hex_pair))


def _escape_piece(match: re.Match[str], dialect: Dialect, has_inverses: bool) -> str:
    escape = match[0]
    if escape[0] == "{":
        return raw(*bas2tap.escaped_codes(escape))
    if has_inverses and len(escape) == 2 and escape[1] in _ZMAKEBAS_INVERSES:
        return raw(_plain_codes(dialect)[escape[1]] | INVERSE)
    piece = _meaning(escape, dialect)
    if piece is None and dialect.name == "zx81":
        piece = _zmakebas_meaning(escape, dialect)
    if piece is None:
        cure = r" Write \\ for a backslash." if dialect.is_spectrum else ""
        raise TextError(match.start(), f"{escape} is not an escape in {dialect.title}.{cure}")
    return piece


def _zmakebas_meaning(escape: str, dialect: Dialect) -> str | None:
    """Those of its ZX81 escapes that mean nothing to EightyOne."""
    body = escape[1:]
    same = {"`": '\\"', "\\\\": r"\0C", r"\@": "%£"}.get(escape)
    if escape[0] == "\\" and body in _ZMAKEBAS_GREYS:
        same = "\\" + _ZMAKEBAS_GREYS[body]
    elif escape[0] == "\\" and len(body) == 1 and body in _ZMAKEBAS_INVERSES:
        same = "%" + body
    return _meaning(same, dialect) if same else None


def _meaning(escape: str, dialect: Dialect) -> str | None:
    body = escape[1:]
    if escape == VERBATIM_ESCAPE:
        return VERBATIM
    if escape[0] == "%":
        code = _plain_codes(dialect).get(body.upper())
        return None if code is None else raw(code ^ INVERSE)
    if len(body) > 1 and body[0] == "{":
        return _braced(body[1:-1].strip(), dialect)
    if re.fullmatch("[0-9A-Fa-f]{2}", body):
        return raw(int(body, 16))
    if dialect.is_spectrum and re.fullmatch("#[0-9]{3}", body):
        return _byte(int(body[1:]))
    code = _named_escapes(dialect).get(body.lower())
    if code is None and body:
        code = _named_escapes(dialect).get(body + " ")  # its last space ended the line, and is lost
    return None if code is None else raw(code)


def _braced(body: str, dialect: Dialect) -> str | None:
    if re.fullmatch("0[0-7]{1,3}", body):
        return _byte(int(body, 8))  # zmakebas reads numbers as C does
    if re.fullmatch("[0-9]{1,3}|0[xX][0-9A-Fa-f]{1,2}", body):
        return _byte(int(body, 16 if "x" in body.lower() else 10))
    if re.fullmatch("=[0-9A-Fa-f]{10}", body) and dialect.number_marker is not None:
        return raw(dialect.number_marker, *bytes.fromhex(body[1:]))
    if body.upper() in dialect.tokens:
        return raw(dialect.tokens[body.upper()])
    if dialect.is_spectrum and body and not _COLOUR_ITEM.sub("", body.lower()).strip():
        return "".join(
            raw(_COLOUR_CODES[name or video], int(value) if name else int(state == "i"))
            for name, value, video, state in _COLOUR_ITEM.findall(body.lower())
        )
    return None


def _byte(value: int) -> str | None:
    return raw(value) if value <= 0xFF else None


@cache
def _plain_codes(dialect: Dialect) -> dict[str, int]:
    """Characters by their own codes, not the ZX80's punctuation tokens."""
    codes = {character: code for code, character in reversed(dialect.characters.items())}
    return codes | {"#": codes["£"]}


@cache
def _named_escapes(dialect: Dialect) -> dict[str, int]:
    codes = character_codes(dialect)
    names = {drawing: codes[character] for drawing, character in _DRAWINGS.items()}
    if dialect.is_spectrum:
        for prefix in ("_", ""):
            names |= {prefix + name: FIRST_UDG + n for n, name in enumerate(_UDG_LETTERS)}
        return names | {"  ": 0x80, "*": codes["©"], "`": codes["£"], "@": 0x40, "\\": 0x5C}
    names |= {name: codes[character] for name, character in (_GREYS | _INVERSE_GREYS).items()}
    return names | ({'"': dialect.tokens['""']} if '""' in dialect.tokens else {})


@cache
def character_codes(dialect: Dialect) -> dict[str, int]:
    """The byte for every character that a listing may hold in a string or a REM."""
    codes = dialect.codes | {raw(code): code for code in range(0x100)}
    if dialect.is_spectrum:
        return codes | {"^": codes["↑"], "`": codes["£"]}
    inverses = zip(_INVERSE_GREYS.values(), _GREYS.values(), strict=True)
    codes |= {inverse: codes[grey] | INVERSE for inverse, grey in inverses}
    return codes | {c.lower(): code for c, code in codes.items() if c.isalpha()} | {"#": codes["£"]}


@cache
def spellings(dialect: Dialect, exact: bool) -> dict[int, str]:
    """How each byte that is not a keyword is written. Exact spellings are ASCII, and read back."""
    names = {code: "\\" + name for name, code in _named_escapes(dialect).items()}
    spelled = {code: numeric_escape(code, dialect) for code in range(0x100)}
    if not dialect.is_spectrum:
        spelled |= {
            code | INVERSE: "%" + c for code, c in dialect.characters.items() if c.isascii()
        }
    spelled |= {code: name for code, name in names.items() if name != "\\  "}
    shown = dialect.characters | {code: c for c, code in dialect.codes.items()}
    ascii_forms = {"↑": "^", "£": "`" if dialect.is_spectrum else "#"} if exact else {}
    for code, character in shown.items():
        form = ascii_forms.get(character, character)
        reads_back = form.isascii() and character_codes(dialect)[form] == code
        if form != "\\" and (reads_back or (not exact and form != " ")):
            spelled[code] = form
    return spelled


def numeric_escape(code: int, dialect: Dialect) -> str:
    return f"\\{{{code}}}" if dialect.is_spectrum else f"\\{code:02X}"
