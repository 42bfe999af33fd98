"""Pictures as PNG: in bytes, in a named file, or in a file object."""

import io
import os
from pathlib import Path
from typing import Protocol

from zxemu.arguments import file_name
from zxemu.core.records import Array
from zxemu.errors import UsageError, ZxError
from zxemu.files import FilePath, write_file


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


def png_of(pixels: Array) -> bytes:
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG")
    return stream.getvalue()


def write_png(file: FilePath | Writable, pixels: Array) -> None:
    """A file object is written from where it stands, and is left open."""
    if not isinstance(file, str | os.PathLike) and hasattr(file, "write"):
        _write_to_object(file, png_of(pixels))
    elif Path(name := file_name(file)).suffix.lower() in (".png", ""):
        write_file(name, png_of(pixels))
    else:
        raise UsageError(f"{name}: a picture is written as PNG. End its name with .png.")


def _write_to_object(file: Writable, data: bytes) -> None:
    try:
        file.write(data)
    except (TypeError, ValueError) as error:  # it takes text, is read-only or is closed
        raise UsageError(f'A picture needs a file that is open in mode "wb": {error}') from error
    except OSError as error:
        raise ZxError(f"The picture cannot be written: {error.strerror or error}.") from error
