"""Getting translations to the machines of this process, without ever making one wait.

A short run does nothing here. A longer one loads a ROM's translation if the cache has it, and a
long one has it made in the background.
"""

import atexit
import functools
import hashlib
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from zxemu.core.build import cache
from zxemu.core.build.host import host_name
from zxemu.core.build.native import Library
from zxemu.core.build.workers import follow_worker, start_worker
from zxemu.errors import ZxError

if TYPE_CHECKING:
    from subprocess import Popen

ENTRY_NAME = "run_translated"

# Of all this process's machines, in one ROM. Loading costs about as much as the first saves.
_FRAMES_BEFORE_LOADING = 1024
_FRAMES_BEFORE_TRANSLATING = 50 * _FRAMES_BEFORE_LOADING
_MOST_LOADED = 32  # a process that keeps making ROMs must not grow for ever


@dataclass
class _Rom:
    frames: int = 0
    library: Library | None = None
    was_attempted: bool = False


_lock = threading.Lock()
_roms: dict[bytes, _Rom] = {}  # by hash
_background: "Popen[bytes] | None" = None


@functools.lru_cache(maxsize=2 * _MOST_LOADED)
def _file_name(rom: bytes, is_baseline: bool) -> str:
    part = f"rom-{hashlib.sha256(rom).hexdigest()[:20]}"
    return cache.cache_file("spectrum", part, host_name(is_baseline)).name


def translation_file(rom: bytes, is_baseline: bool = False) -> Path:
    return cache.cache_folder() / _file_name(rom, is_baseline)


def report_use(rom: bytes, frames: int) -> int:
    """Count frames that ended in this ROM. Returns its translation's address, or 0 for none yet."""
    with _lock:
        known = _roms.setdefault(hashlib.sha256(rom).digest(), _Rom())
        is_due = known.frames % _FRAMES_BEFORE_LOADING + frames >= _FRAMES_BEFORE_LOADING
        known.frames += frames
        has_room = sum(bool(each.library) for each in _roms.values()) < _MOST_LOADED
        if is_due and has_room and not known.library:
            _load(known, rom)
            if not known.library and known.frames >= _FRAMES_BEFORE_TRANSLATING:
                _translate_in_background(known, rom)
        return known.library.address(ENTRY_NAME) if known.library else 0


def translate_ahead(rom: bytes, is_baseline: bool = False) -> Path:
    """Wait until the cache has it."""
    file = translation_file(rom, is_baseline)
    if not cache.read_cached(file):
        process = _start_translator(rom, is_unhurried=False, is_baseline=is_baseline)
        complaint = follow_worker(process, lambda fraction: None)
        if not cache.read_cached(file):
            raise ZxError(f"The ROM was not translated into {file.parent}.\n{complaint}".strip())
    return file


def wait_for_translation(rom: bytes) -> int:
    """Its address, for a benchmark or a test."""
    translate_ahead(rom)
    with _lock:
        known = _roms.setdefault(hashlib.sha256(rom).digest(), _Rom())
        _load(known, rom)
        return known.library.address(ENTRY_NAME) if known.library else 0


def _load(known: _Rom, rom: bytes) -> None:
    for is_baseline in (False, True):
        if not known.library and (code := cache.read_cached(translation_file(rom, is_baseline))):
            known.library = Library(code)


def _translate_in_background(known: _Rom, rom: bytes) -> None:
    """One at a time, and each once. If it fails, the interpreter simply goes on."""
    global _background
    if known.was_attempted or (_background and _background.poll() is None):
        return
    _end_background()
    known.was_attempted = True
    with suppress(OSError, ZxError):
        cache.check_folder()
        _background = _start_translator(rom, is_unhurried=True)


def _start_translator(rom: bytes, is_unhurried: bool, is_baseline: bool = False) -> "Popen[bytes]":
    import subprocess

    with suppress(OSError):
        cache.cache_folder().mkdir(parents=True, exist_ok=True)
    flags = 0
    if sys.platform == "win32" and is_unhurried:
        flags = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    process = start_worker(
        "zxemu.core.translation.translator",
        *["--unhurried"] * is_unhurried,
        *["--baseline"] * is_baseline,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL if is_unhurried else subprocess.PIPE,
        creationflags=flags,
    )
    assert process.stdin
    process.stdin.write(rom)
    return process


@atexit.register
def _end_background() -> None:
    global _background
    if process := _background:
        _background = None
        with process:
            process.kill()
