"""Keeping ALSA's complaints off the terminal. The window says for itself when it has no sound."""

import ctypes
import functools
import re
import sys
from contextlib import suppress
from pathlib import Path


@functools.cache
def silence_alsa() -> list[ctypes.CDLL]:
    """Returns the libraries, which must stay loaded: SDL unloads its own after each failure."""
    libraries = []
    for name in _library_names() if sys.platform == "linux" else ():
        with suppress(OSError, AttributeError):
            libraries.append(ctypes.CDLL(name))
            # Any harmless C function will do, as a callee may ignore its arguments. One in Python
            # would deadlock: SDL's thread calls it while pygame waits for that, holding the GIL.
            libraries[-1].snd_lib_error_set_handler(ctypes.CDLL(None).getpid)
    return libraries


def _library_names() -> set[str]:
    """The system's, and the copy that pygame brings under another name."""
    names = {"libasound.so.2"}
    with suppress(OSError):
        mapped = Path("/proc/self/maps").read_text(errors="surrogateescape")
        names |= set(re.findall(r"(?m)/.*/libasound[-.][^/\n]*$", mapped))
    return names
