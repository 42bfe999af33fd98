"""A device written in Python, and a BASIC program that talks to it."""

from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
from clock import Clock

LISTING = Path(__file__).with_name("clock.bas")


@pytest.mark.zx_models("48k", "128k")
def test_basic_reads_the_time(zx):
    Clock(zx, now=lambda: datetime(1982, 4, 23, 9, 41, 7))
    zx.load(LISTING)
    zx.run(seconds=1)
    assert "9h 41m 7s" in zx.screen.text()


def test_the_time_holds_still_while_it_is_read(zx):
    ticks = (datetime(1982, 4, 23, 23, 59, 58) + timedelta(seconds=n) for n in count())
    Clock(zx, now=lambda: next(ticks))  # a second later at each look, the first at power-on
    zx.load(LISTING)
    zx.run(seconds=1)
    assert "23h 59m 59s" in zx.screen.text()
