"""Names as FAT allows them: long ones, and the 8.3 names that stand for them."""

import itertools
import re
from collections.abc import Collection, Iterator

_LONGEST_NAME_BYTES = 510  # of UTF-16
_NOT_IN_LONG_NAMES = re.compile(r'[\x00-\x1f\x7f"*/:<>?\\|\ud800-\udfff]')
_SHORT_CHARACTERS = r"A-Za-z0-9$%'_@~`!(){}^#&-"
_SHORT_NAME = re.compile(rf"([{_SHORT_CHARACTERS}]{{1,8}})(?:\.([{_SHORT_CHARACTERS}]{{1,3}}))?")
_NOT_IN_SHORT_NAMES = re.compile(rf"[^{_SHORT_CHARACTERS}]")


def long_name(name: str) -> str:
    """The nearest that FAT allows. It has no separator or drive in it, and is never "." or ".."."""
    encoded = _NOT_IN_LONG_NAMES.sub("_", name).encode("utf-16-le")[:_LONGEST_NAME_BYTES]
    return encoded.decode("utf-16-le", "ignore").lstrip(" ").rstrip(". ") or "_"


def card_path(path: str) -> str:
    """Where a file of this path appears on a card."""
    return "/".join(long_name(name) for name in path.split("/") if name)


def is_short(name: str) -> bool:
    return bool(_SHORT_NAME.fullmatch(name)) and name == name.upper()


def short_names(names: Collection[str]) -> dict[str, bytes]:
    """For the long names of one folder, which differ in more than case."""
    found = {
        name: _padded(match[1], match[2] or "")
        for name in names
        if (match := _SHORT_NAME.fullmatch(name))
    }
    taken = set(found.values())
    numbers: dict[tuple[str, str], Iterator[int]] = {}
    for name in names:
        while name not in found:
            stem, extension = _basis(name)
            tail = f"~{next(numbers.setdefault((stem, extension), itertools.count(1)))}"
            if (short := _padded(stem[: 8 - len(tail)] + tail, extension)) not in taken:
                taken.add(found.setdefault(name, short))
    return found


def _basis(name: str) -> tuple[str, str]:
    name = name.replace(" ", "").lstrip(".")
    parts = name.rsplit(".", 1) if "." in name else (name, "")
    stem, extension = (_NOT_IN_SHORT_NAMES.sub("_", p.replace(".", "")).upper() for p in parts)
    return stem[:6], extension[:3]


def _padded(stem: str, extension: str) -> bytes:
    return f"{stem:8}{extension:3}".upper().encode()
