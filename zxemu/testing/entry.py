"""What every pytest run loads, whether or not it tests a Spectrum. An old one is left alone."""

import pytest

_OLDEST_PYTEST = 8

if int(pytest.__version__.partition(".")[0]) >= _OLDEST_PYTEST:
    pytest_plugins = ["zxemu.testing.plugin"]
