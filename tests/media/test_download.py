"""Servers that are busy, that hang up, or that never finish."""

import threading
from contextlib import suppress

import pytest

from zxemu.media import download as downloading
from zxemu.media.catalogue import ROMS
from zxemu.media.download import DownloadFailed, download


@pytest.fixture(autouse=True)
def rom(images, mirror, monkeypatch):
    monkeypatch.setattr(downloading, "_RETRY_DELAYS_SECONDS", (0, 0, 0))
    mirror.files["roms/zx80.rom"] = images["zx80"]
    return images["zx80"]


def answer(status):
    return lambda handler: handler.send_error(status)


def hang_up(handler):
    pass


def cut_short(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 4096\r\n\r\nabc")


@pytest.mark.parametrize("mishap", [answer(503), answer(429), hang_up, cut_short])
def test_a_passing_failure_is_tried_again(mishap, mirror, rom):
    mirror.mishaps += [mishap] * 5
    assert download(ROMS["zx80"]) == rom


def test_the_tries_are_few(mirror):
    mirror.mishaps += [answer(503)] * 100
    with pytest.raises(DownloadFailed, match="503"):
        download(ROMS["zx80"])
    assert mirror.requests.count("roms/zx80.rom") == 4


def test_an_absent_file_is_asked_for_once(mirror):
    mirror.files.clear()
    with pytest.raises(DownloadFailed, match="404"):
        download(ROMS["zx80"])
    assert mirror.requests.count("roms/zx80.rom") == 1


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nServer: "])
def test_a_server_that_drips_is_given_up(start, mirror, monkeypatch):
    given_up = threading.Event()

    def drip(handler):
        with suppress(OSError):
            handler.wfile.write(start)
            while not given_up.wait(0.02):
                handler.wfile.write(b"x")

    monkeypatch.setattr(downloading, "_DEADLINE_SECONDS", 0.3)
    mirror.mishaps.append(drip)
    try:
        with pytest.raises(DownloadFailed, match="did not finish within"):
            download(ROMS["zx80"])
    finally:
        given_up.set()
