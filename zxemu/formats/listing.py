"""Tells a BASIC listing from other files. `zxemu.basic` makes sense of it."""

import re

from zxemu.formats.text import decoded

_LISTING_ROW = re.compile(
    r"^(?:\ufeff)?[ \t]*+(?:[0-9]{1,4}[ \t]*+[A-Za-z]{2}|@\w+:|Var \w+\$?: (?:Num|Str))",
    re.MULTILINE,
)


def is_listing(data: bytes) -> bool:
    start = data[:4096]
    text = decoded(start) if b"\0" in start[:4] else start.decode("utf-8", errors="replace")
    return bool(text and "\0" not in text and _LISTING_ROW.search(text.replace("\r", "\n")))
