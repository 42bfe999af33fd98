"""Loading compiled code into this process, and calling it."""

import ctypes
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import llvmlite.binding as llvm

from zxemu.core.build.cache import cache_folder
from zxemu.core.build.host import target_machine
from zxemu.core.build.parts import object_code
from zxemu.core.records import Record
from zxemu.errors import ZxError

ENTRY_PREFIX = "zxemu_"

_loading = threading.Lock()
_libraries: dict[tuple[str, bool], "Library"] = {}


def _load(code: bytes) -> Any:
    # llvmlite's own memory manager keeps code and data close, as the small code model needs.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=True)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


class Library:
    """One family's entries. They take pointers to records, and run without the GIL."""

    def __init__(self, *codes: bytes) -> None:
        self._engines = [_load(code) for code in codes]
        self._ignored_result = ctypes.c_void_p()
        self._addresses: dict[str, int] = {}
        self._entries: dict[str, Callable[..., int]] = {}

    def address(self, name: str) -> int:
        if name not in self._addresses:
            found = (engine.get_function_address(ENTRY_PREFIX + name) for engine in self._engines)
            if not (address := next(filter(None, found), 0)):
                raise ZxError(  # calling it would crash the process
                    f"The compiled core has no entry {name!r}. "
                    f"Delete the .bin files in {cache_folder()}, and it is compiled again."
                )
            self._addresses[name] = address
        return self._addresses[name]

    def entry(self, name: str) -> Callable[..., int]:
        """It takes each record's `as_argument`."""
        if name not in self._entries:
            function = ctypes.CFUNCTYPE(ctypes.c_int32)(self.address(name))
            # numba's convention puts places for the result and for an exception first.
            self._entries[name] = partial(function, ctypes.byref(self._ignored_result), None)
        return self._entries[name]

    def call(self, name: str, *records: Record) -> None:
        self.entry(name)(*[record.as_argument for record in records])


def library(family: str, watched: bool = False) -> Library:
    """The family's code, which is compiled on its first use on this computer."""
    key = family, watched
    if key not in _libraries:
        with _loading:
            if key not in _libraries:
                _libraries[key] = Library(*object_code(family, watched))
    return _libraries[key]
