"""Errors and warnings that name the file being read or written."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from zxemu.errors import FormatError, ZxWarning
from zxemu.formats.text import printable

GET_ANOTHER_COPY = "Get another copy of it."

_file_name: ContextVar[str] = ContextVar("file_name", default="the file")


@contextmanager
def concerning(name: str) -> Iterator[None]:
    """Put this name in front of the faults and warnings made inside the block."""
    token = _file_name.set(printable(name))
    try:
        yield
    finally:
        _file_name.reset(token)


def fault(message: str) -> FormatError:
    return FormatError(f"{_file_name.get()}: {message}")


def damaged(cause: str) -> FormatError:
    return fault(f"is damaged: {cause}. {GET_ANOTHER_COPY}")


def warn(message: str) -> None:
    warnings.warn(f"{_file_name.get()}: {message}", ZxWarning, stacklevel=2)
