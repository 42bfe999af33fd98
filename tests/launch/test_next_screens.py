"""The loading screens of ped7g's .nex samples, against their bytes as the format describes them."""

import numpy as np
import pytest

import zxemu
from tests.outside import media

HEADER_BYTES, PALETTE_BYTES, HALF_BYTES = 512, 512, 6144
LINES = np.arange(192)
ROWS = LINES & 0xC0 | (LINES & 7) << 3 | LINES >> 3 & 7  # of 32 bytes, in memory's order
# Nine bits for each of the ULA's colours, as the loader sets them. Bright magenta is not clear.
ULA_COLOURS = np.array(
    [0, 0o005, 0o500, 0o505, 0o050, 0o055, 0o550, 0o555,
     0, 0o007, 0o700, 0o717, 0o070, 0o077, 0o770, 0o777]
)  # fmt: skip


def by_line(data):
    return data[:HALF_BYTES].reshape(192, 32)[ROWS]


def coloured(bitmap, attributes):
    attributes = attributes.repeat(8, 1)
    inks, papers = attributes & 7 | attributes >> 3 & 8, attributes >> 3 & 15
    return ULA_COLOURS[np.where(np.unpackbits(bitmap, axis=1), inks, papers)]


def ula(data):
    attributes = data[HALF_BYTES:][:768].reshape(24, 32).repeat(8, 0)
    return coloured(by_line(data), attributes).repeat(2, 1)


def hi_colour(data):
    return coloured(by_line(data), by_line(data[HALF_BYTES:])).repeat(2, 1)


def hi_res(data):
    bitmap = np.dstack([by_line(data), by_line(data[HALF_BYTES:])]).reshape(192, 64)
    return coloured(bitmap, np.full(bitmap.shape, 0x78))  # the header asks for black on white


def lo_res(data):
    palette = data[:PALETTE_BYTES:2].astype(int) << 1 | data[1:PALETTE_BYTES:2] & 1
    indices = data[PALETTE_BYTES:][: 2 * HALF_BYTES].reshape(96, 128)
    return palette[indices].repeat(2, 0).repeat(4, 1)


def opened(name, **options):
    media("roms/enNextZX.rom")
    media("next/sd")
    return zxemu.open(media(f"next/nex-format/{name}.nex"), **options)


@pytest.mark.parametrize(
    ("name", "decode"),
    [("tmUla", ula), ("tmHiCol", hi_colour), ("tmHiRes", hi_res), ("tmLoRes", lo_res)],
)
def test_a_loading_screen_is_shown_pixel_for_pixel(name, decode):
    frames = opened(name, fast_load=False).frames(60)
    expected = decode(np.fromfile(media(f"next/nex-format/{name}.nex"), np.uint8)[HEADER_BYTES:])
    assert min((frame.image[96:480:2, 96:608] != expected).sum() for frame in frames) == 0
