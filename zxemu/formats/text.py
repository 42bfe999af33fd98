"""Names from inside files, as text that is safe to show."""

_ZX81_CHARACTERS = ' ▘▝▀▖▌▞▛▒▒▒"£$:?()><=+-*/;,.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'
_ZX81_FIRST_SYMBOL = 0x0B
_SPECTRUM_SYMBOLS = str.maketrans("`\x7f", "£©")
_INVERSE = 0x80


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
