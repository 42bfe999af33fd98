"""Pictures as bytes, in file objects and in notebooks."""

import io

import numpy as np
import pytest
from PIL import Image

import zxemu
from zxemu.testing import booted

RED, WHITE = (0xC0, 0, 0), (0xC0, 0xC0, 0xC0)


def opened(data):
    return Image.open(io.BytesIO(data), formats=["PNG"]).convert("RGB")


@pytest.fixture
def zx():
    zx = booted()
    zx.basic.execute("BORDER 2")
    zx.run(frames=2)
    return zx


def test_a_machine_its_screen_and_a_frame_show_themselves_without_running(zx):
    frame, tstates = next(zx.frames(1)), zx.tstates
    for shown in (zx, zx.screen, frame):
        picture = opened(shown._repr_png_())
        assert picture.size == (352, 296)
        assert (picture.getpixel((0, 0)), picture.getpixel((100, 100))) == (RED, WHITE)
    assert zx.tstates == tstates


def test_a_frame_keeps_its_own_picture(zx):
    frame = next(zx.frames(1))
    zx.basic.execute("BORDER 1")
    zx.run(frames=2)
    assert opened(frame.png()).getpixel((0, 0)) == RED


def test_a_file_object_gets_what_a_named_file_does_and_stays_open(zx, tmp_path):
    zx.basic.execute('LPRINT "HELLO"')
    assert np.array_equal(np.array(opened(zx.printer.png()))[:, :, 0] == 0, zx.printer.image)
    for picture in (zx.screen, next(zx.frames(1)), zx.printer):
        picture.save(tmp_path / "x.png")
        stream = io.BytesIO()
        stream.write(b"before")
        picture.save(stream)
        assert stream.getvalue() == b"before" + (tmp_path / "x.png").read_bytes()


def test_a_file_object_that_takes_no_bytes_is_explained(zx):
    closed = io.BytesIO()
    closed.close()
    for stream in (io.StringIO(), closed, io.BufferedReader(io.BytesIO())):
        with pytest.raises(zxemu.UsageError, match='"wb"'):
            zx.screen.save(stream)
