"""Testing 8-bit programs. pytest loads `plugin` from here, so nothing heavy may be imported."""

from zxemu.testing.booting import booted
from zxemu.testing.pictures import assert_picture

__all__ = ["assert_picture", "booted"]
