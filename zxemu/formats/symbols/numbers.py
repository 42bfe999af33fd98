"""Numbers as assemblers write them."""

import re

_NUMBER = re.compile(r"(?:0x|[$#&])([0-9a-f]+)|([0-9][0-9a-f]*)h|([0-9]{1,20})", re.I)


def parse_number(text: str) -> int | None:
    """Decimal, or hexadecimal as 0x80, $80, #80, &80 or 80h."""
    match = _NUMBER.fullmatch(text.strip())
    return int(match[match.lastindex or 0], 10 if match[3] else 16) if match else None
