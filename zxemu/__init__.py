"""A cycle-accurate ZX Spectrum, ZX80, ZX81 and Timex emulator."""

from zxemu.errors import BasicError, FormatError, MissingRom, Timeout, ZxError, ZxWarning

__all__ = ["BasicError", "FormatError", "MissingRom", "Timeout", "ZxError", "ZxWarning"]
