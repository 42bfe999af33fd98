"""The backslash escapes of zmakebas, BASin and EightyOne, and Unicode forms, in both directions.

Reading turns each escape into a "raw" character, which stands for one byte and nothing else.
"""

import re
from functools import cache

from zxemu.basic.dialects import FIRST_UDG, INVERSE, Dialect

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

# What word processors and web pages put in place of ASCII.
_LOOK_ALIKES = {"≤": "<=", "≥": ">=", "≠": "<>", "…": "...", "×": "*", "÷": "/"}
_LOOK_ALIKES |= dict.fromkeys("‘’′", "'") | dict.fromkeys("‐‑–—−", "-")
_LOOK_ALIKES |= dict.fromkeys("\xa0\u2007\u2009\u202f", " ")
_LOOK_ALIKES |= dict.fromkeys("\ufe0e\ufe0f\ufeff\u200b", "")

_SPECTRUM_ESCAPE = r"\\(?:\{[^}]*\}|#[0-9]{3}|_[A-Ua-u]|[ '.:](?:[ '.:]|$)|HEX|.?)"
_ZX8X_ESCAPE = r"%.?|\\(?:\{[^}]*\}|[ '.:](?:[ '.:]|$)|([#,~@;!])\1|[0-9A-Fa-f]{2}|.?)"


class TextError(Exception):
    """Something wrong at an offset in the text of one line."""

    def __init__(self, offset: int, message: str) -> None:
        super().__init__(offset, message)
        self.offset = offset
        self.message = message


def raw(*codes: int) -> str:
    return "".join(chr(_FIRST_RAW + code) for code in codes)


def raw_code(character: str) -> int | None:
    code = ord(character) - _FIRST_RAW if character else -1
    return code if 0 <= code <= 0xFF else None


def unescape(text: str, dialect: Dialect, hex_letters: bool = False) -> tuple[str, list[int]]:
    r"""The text with raw characters for escapes, and the offset that each character came from.

    `hex_letters` reads a Spectrum's \AF as one byte, as EightyOne does, and not as a UDG and F.
    """
    escape = _escape_pattern(dialect.is_spectrum, hex_letters)
    look_alikes = _LOOK_ALIKES | ({} if '"' in text else dict.fromkeys("“”„", '"'))
    pieces: list[str] = []
    offsets: list[int] = []
    offset = 0
    while offset < len(text):
        match = escape.match(text, offset)
        piece = (
            _meaning(match[0], dialect) if match else look_alikes.get(text[offset], text[offset])
        )
        if piece is None:
            assert match
            cure = r" Write \\ for a backslash." if dialect.is_spectrum else ""
            raise TextError(offset, f"{match[0]} is not an escape in {dialect.title}.{cure}")
        pieces.append(piece)
        offsets += [offset] * len(piece)
        offset = match.end() if match else offset + 1
    return "".join(pieces), [*offsets, len(text)]


@cache
def _escape_pattern(is_spectrum: bool, hex_letters: bool) -> re.Pattern[str]:
    hex_pair = "[0-9A-Fa-f]{2}" if hex_letters else "[0-9][0-9A-Fa-f]"
    return re.compile(_SPECTRUM_ESCAPE.replace("HEX", hex_pair) if is_spectrum else _ZX8X_ESCAPE)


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
