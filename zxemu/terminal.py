"""Showing text that came from files, which must not be able to steer a terminal."""

import re
import sys
from contextlib import suppress

# Controls other than tab and newline, the marks that reorder text, and undecoded bytes.
_STEERING = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    r"""The text with its control characters spelled out, as in `\x1b`."""
    return _STEERING.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    """Tell the user something, on standard error."""
    write_to_stderr(f"zxemu: {harmless(message)}\n")


def write_to_stderr(text: str) -> None:
    """No work is given up because its remarks have nowhere to go."""
    if sys.stderr is not None:
        with suppress(OSError, ValueError):
            sys.stderr.write(text)
            sys.stderr.flush()
