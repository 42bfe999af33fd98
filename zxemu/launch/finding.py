"""From what a caller gives as a file, which may be its bytes, to its content."""

import os
from pathlib import Path

from zxemu.arguments import file_name, some_text, whole_number
from zxemu.errors import UsageError
from zxemu.files import FileOrBytes
from zxemu.formats.members import split_address
from zxemu.formats.reading import Opened, parse, read
from zxemu.media import find_program


def find_and_read(
    file: FileOrBytes, model: str | None, name: str | None = None, address: int | None = None
) -> tuple[Opened, Path | None]:
    """Bytes come from no path, so nothing is looked for beside them."""
    address = None if address is None else whole_number(address, "address", 0xFFFF)
    if isinstance(file, bytes | bytearray | memoryview):
        name, named_address = split_address("data" if name is None else some_text(name, "name"))
        return parse(bytes(file), name, model, named_address if address is None else address), None
    if name is not None:
        raise UsageError(f"name= is for a file given as bytes. {os.fspath(file)} has its own.")
    path = find_program(file_name(file))
    return read(path, model, address), path
