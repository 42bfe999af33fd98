"""Keeping ALSA's complaints off the terminal. The window says for itself when it has no sound."""

import ctypes
import functools
import re
import sys
from contextlib import suppress
from pathlib import Path

# ALSA calls it with printf's arguments, and in C a callee may ignore those.
_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)


@functools.cache
def silence_alsa() -> list[ctypes.CDLL]:
    """Returns the libraries, which must stay loaded: SDL unloads its own after each failure."""
    libraries = []
    for name in _library_names() if sys.platform == "linux" else ():
        with suppress(OSError, AttributeError):
            libraries.append(ctypes.CDLL(name))
            libraries[-1].snd_lib_error_set_handler(_IGNORE)
    return libraries


def _library_names() -> set[str]:
    """The system's, and the copy that pygame brings under another name."""
    names = {"libasound.so.2"}
    with suppress(OSError):
        mapped = Path("/proc/self/maps").read_text(errors="surrogateescape")
        names |= set(re.findall(r"(?m)/.*/libasound[-.][^/\n]*$", mapped))
    return names
