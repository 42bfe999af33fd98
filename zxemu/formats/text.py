"""Text files, and names from inside other files, as text that is safe to show."""

import codecs

_ZX81_CHARACTERS = ' ▘▝▀▖▌▞▛▒▒▒"£$:?()><=+-*/;,.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'
_ZX81_FIRST_SYMBOL = 0x0B
_SPECTRUM_SYMBOLS = str.maketrans("`\x7f", "£©")
_INVERSE = 0x80


def decoded(data: bytes) -> str | None:
    """The text of a file in any Unicode encoding or Windows-1252; None if it is not text."""
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding).rstrip("\0\x1a")
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.removeprefix("\ufeff")
    return None


def _encodings(data: bytes) -> list[str]:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ["utf-32"]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    if b"\0" in data[:2]:
        return ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    return ["utf-8", "cp1252"]


def escaped(text: str) -> str:
    r"""The text with an escape, such as \x1b, for whatever could steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def printable(text: str) -> str:
    """The text with a question mark for whatever could steer a terminal."""
    return "".join(c if c.isprintable() else "?" for c in text)


def one_line(text: str, limit: int = 200) -> str:
    return printable(" ".join(text[:limit].replace("\0", " ").split()))


def spectrum_text(codes: bytes) -> str:
    text = "".join(chr(code) if 0x20 <= code < 0x80 else "?" for code in codes)
    return text.translate(_SPECTRUM_SYMBOLS).rstrip()


def spectrum_codes(text: str) -> bytes:
    return text.replace("£", "`").replace("©", "\x7f").encode("ascii", "replace")


def zx81_text(codes: bytes) -> str:
    return "".join("?" if code & 0x40 else _ZX81_CHARACTERS[code & 0x3F] for code in codes)


def zx81_codes(text: str) -> bytes:
    """The characters of the text that the ZX81 has."""
    codes = (_ZX81_CHARACTERS.find(c) for c in text.upper())
    return bytes(code for code in codes if code == 0 or code > _ZX81_FIRST_SYMBOL)


def zx81_tape_name(codes: bytes) -> bytes:
    """A name as it is on tape: never empty, and with only its last character inverse."""
    plain = bytes(code & ~_INVERSE for code in codes[:127]) or zx81_codes("PROGRAM")
    return plain[:-1] + bytes([plain[-1] | _INVERSE])


def count_of(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")
