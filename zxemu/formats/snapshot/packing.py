"""Bytes and arrays as JSON strings: compressed with zlib, in Base64. Numbers are little-endian."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from zxemu.files import MAX_FILE_BYTES


def pack(data: bytes | bytearray) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def unpack(text: Any, limit_bytes: int = 2 * MAX_FILE_BYTES) -> bytes:
    """Raises ValueError."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.b64decode(text, validate=True), limit_bytes + 1)
    except (TypeError, zlib.error) as error:
        raise ValueError("packed data is missing or unreadable") from error
    if not inflater.eof or len(data) > limit_bytes:
        raise ValueError("packed data is cut off or too large")
    return data


def pack_array(values: NDArray[Any]) -> str:
    return pack(values.astype(values.dtype.newbyteorder("<")).tobytes())


def unpack_array(text: Any, element: DTypeLike, most: int) -> NDArray[Any]:
    kind = np.dtype(element).newbyteorder("<")
    return np.frombuffer(unpack(text, most * kind.itemsize), kind)
