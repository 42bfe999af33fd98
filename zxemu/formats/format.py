"""The record that describes a file format. `registry` has one for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from zxemu.files import MAX_FILE_BYTES
from zxemu.formats.content import C, ContentKind
from zxemu.models import Model


@dataclass(frozen=True)
class WriteOptions:
    z80_version: int = 3


@dataclass(frozen=True, kw_only=True)
class Format(Generic[C]):
    name: str
    kind: ContentKind[C]
    suffixes: tuple[str, ...]
    rare_suffixes: tuple[str, ...] = ()  # understood, but never suggested
    # It is known by its first bytes, or else by a look at the whole file.
    signature: bytes = b""
    matcher: Callable[[bytes], bool] | None = None
    # Where size is all there is to go by, a match needs the suffix too. This size is a last guess.
    usual_size_bytes: int | None = None
    limit_bytes: int = MAX_FILE_BYTES  # a higher one needs a signature
    read: Callable[[bytes, str], C]  # from the file's bytes and its name
    write: Callable[[C, WriteOptions], bytes] | None = None
    extend: Callable[[bytes, C], bytes] | None = None  # a file's bytes, with more at the end
    can_hold: Callable[[Model], bool] = lambda _: True  # that model's state, or its programs
    zip_order: int = 0  # among rivals in a zip file, the lowest is taken

    def matches(self, data: bytes) -> bool:
        return data.startswith(self.signature) and (not self.matcher or self.matcher(data))
