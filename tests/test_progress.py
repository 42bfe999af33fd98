import io
import sys

import pytest

import zxemu
from zxemu import progress
from zxemu.cli.headless import Script, run_headless


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(monkeypatch, stream, delay_seconds, work):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_DELAY_SECONDS", delay_seconds)
    work()
    return stream.getvalue()


def quarter():
    with progress.ProgressBar("Work [x]") as bar:
        bar.update(0.25)
        if bar._timer.is_alive() and not progress._DELAY_SECONDS:
            bar._timer.join()


def test_long_work_has_a_bar_on_a_terminal(monkeypatch):
    text = shown(monkeypatch, Terminal(), 0, quarter)
    assert "Work [x]" in text
    assert "25%" in text


@pytest.mark.parametrize(("stream", "delay_seconds"), [(io.StringIO, 0), (Terminal, 1000)])
def test_short_work_and_pipes_have_none(monkeypatch, stream, delay_seconds):
    assert shown(monkeypatch, stream(), delay_seconds, quarter) == ""


@pytest.mark.parametrize(("guest_has_terminal", "expected"), [(False, [1, 2, 3, 4]), (True, [])])
def test_a_headless_run_tells_its_share_of_the_frames(monkeypatch, guest_has_terminal, expected):
    zx, told = zxemu.Machine(), []
    monkeypatch.setattr(progress.ProgressBar, "update", lambda _, share, label: told.append(share))
    monkeypatch.setattr(sys, "stderr", Terminal())
    run_headless(zx, Script("", None, 60, None, 4), lambda frame: None, False, guest_has_terminal)
    assert [share * 4 for share in told] == expected
