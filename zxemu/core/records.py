"""Flat records, declared once and used from both Python and compiled code.

A subclass of `Record` lists its fields as annotations. An `int` is 64 bits, another record is
nested in place, and `array`, `overlay` and `records` declare arrays. A machine's fields are all
stored in its state files, except those marked `Derived`.
"""

import ctypes
from dataclasses import dataclass
from functools import cached_property
from inspect import get_annotations
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

_Field = TypeVar("_Field")
# Follows from the model, the ROM or other fields, or matters only during a call of the core.
Derived = Annotated[_Field, "derived"]


@dataclass(frozen=True)
class _ArrayField:
    element: Any
    length: int
    first_overlaid_field: str | None = None


def array(element: DTypeLike, length: int) -> Any:
    return _ArrayField(element, length)


def records(element: type["Record"], length: int) -> Any:
    return _ArrayField(element, length)


def overlay(first_field: str, length: int) -> Any:
    """Consecutive `int` fields seen as an array, so that a number can choose among them."""
    return _ArrayField(np.int64, length, first_field)


def _integer_property(index: int) -> property:
    def get(record: "Record") -> int:
        return record.integers[index]

    def set_(record: "Record", value: int) -> None:
        record.integers[index] = value

    return property(get, set_)


@dataclass(frozen=True)
class _Part:
    """An array or nested record. Its view is made on first use, so that copies are cheap."""

    name: str
    kind: Any
    span: slice

    def __get__(self, record: "Record | None", _owner: type) -> Any:
        if record is None:
            return self
        view = vars(record)[self.name] = _view(self.kind, record.buffer[self.span])
        return view


class Record:
    dtype: ClassVar[np.dtype[np.void]]
    derived: ClassVar[frozenset[str]] = frozenset()
    _declared: ClassVar[dict[str, Any]] = {}
    _offsets: ClassVar[dict[str, int]]

    def __init_subclass__(cls) -> None:
        kinds = get_annotations(cls)
        derived = {name for name, kind in kinds.items() if "derived" in get_args(kind)}
        kinds |= {name: get_args(kinds[name])[0] for name in derived}
        own = {name: vars(cls).get(name, kind) for name, kind in kinds.items()}
        cls.derived |= derived
        cls._declared = cls._declared | own
        cls._offsets = {}
        formats = {name: _format(kind) for name, kind in cls._declared.items()}
        size_bytes = 0
        # Small fields first: the host reaches them with shorter instructions.
        for name in sorted(formats, key=lambda name: formats[name].itemsize > 128):
            kind = cls._declared[name]
            if isinstance(kind, _ArrayField) and kind.first_overlaid_field:
                start = cls._offsets[kind.first_overlaid_field]
            else:
                start = size_bytes
                size_bytes += -(-formats[name].itemsize // 8) * 8
            cls._offsets[name] = start
            span = slice(start, start + formats[name].itemsize)
            field = _integer_property(start // 8) if kind is int else _Part(name, kind, span)
            setattr(cls, name, field)
        cls.dtype = np.dtype(
            {
                "names": list(formats),
                "formats": list(formats.values()),
                "offsets": [cls._offsets[name] for name in formats],
                "itemsize": size_bytes,
                "aligned": True,
            }
        )

    def __init__(self, buffer: Array | None = None) -> None:
        self.buffer: Array = np.zeros(self.dtype.itemsize, np.uint8) if buffer is None else buffer
        self.pointer: int = self.buffer.ctypes.data
        self.integers = self.buffer.data.cast("q")

    @cached_property
    def as_argument(self) -> ctypes.c_void_p:
        return ctypes.c_void_p(self.pointer)

    @classmethod
    def offset(cls, field: str) -> int:
        """In bytes."""
        return cls._offsets[field]

    def copy(self) -> Self:
        return type(self)(self.buffer.copy())


def _format(kind: Any) -> np.dtype[Any]:
    if isinstance(kind, _ArrayField):
        return np.dtype((_format(kind.element), (kind.length,)))
    return kind.dtype if issubclass(kind, Record) else np.dtype(np.int64 if kind is int else kind)


def _view(kind: Any, buffer: Array) -> Any:
    if not isinstance(kind, _ArrayField):
        return kind(buffer)
    if issubclass(kind.element, Record):
        return [kind.element(part) for part in buffer.reshape(kind.length, -1)]
    return buffer.view(kind.element)
