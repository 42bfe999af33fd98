"""The errors that zxemu raises. Each carries the exit code that the command line gives for it."""

from zxemu.terminal import harmless


class ZxError(Exception):
    """Base of every error that zxemu raises on purpose."""

    exit_code = 2

    def __str__(self) -> str:
        return harmless(super().__str__())  # messages quote from files


class Timeout(ZxError):
    """The emulated time allowed ran out before the awaited thing happened."""

    exit_code = 1


class Crash(ZxError):
    """A routine under `Machine.call` reset the machine, or fell into the ROM's error handler."""

    exit_code = 1


class OutOfStep(ZxError):
    """The machine did not do what an RZX recording says that it did, in this `frame`."""

    exit_code = 1

    def __init__(self, message: str, frame: int = 0) -> None:
        super().__init__(message)
        self.frame = frame


class FormatError(ZxError):
    """A file is missing, damaged, too large or of the wrong kind."""


class MissingRom(ZxError):
    """A ROM image could not be found or downloaded."""

    exit_code = 3


class UsageError(ZxError, ValueError):
    """An argument names no model, key or register, or is out of range."""


class BasicError(ZxError):
    """BASIC stopped with an error report. `line` is 0 for a direct command."""

    exit_code = 1

    def __init__(self, code: str, message: str, line: int) -> None:
        super().__init__(code, message, line)
        self.code = code
        self.message = message
        self.line = line

    def __str__(self) -> str:
        place = f"in line {self.line}" if self.line else "in a direct command"
        return harmless(f"BASIC report {self.code} {self.message}, {place}")


class ZxWarning(UserWarning):
    """Something in a file was skipped or repaired, and the rest was used."""

    def __str__(self) -> str:
        return harmless(super().__str__())
