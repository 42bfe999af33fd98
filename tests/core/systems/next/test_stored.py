"""A Next's state as release 1.1 wrote it. Never regenerate the file.

On a stand-in ROM at 14 MHz, the DMA is part-way through copying the bytes 0 to 255 from 9000 to
page 40, slowly, while an AY plays, Layer 2 is all red, and the card holds a file of ours.
"""

from pathlib import Path

from tests.blank import blank
from zxemu.formats.reading import read
from zxemu.launch import snapshots
from zxemu.machine.machine import board_of

FILE = Path(__file__).parent / "stored" / "next-mid-transfer.zxstate"


def resumed():
    zx = blank("next")
    zx.load(FILE)
    return zx


def test_it_goes_on_from_where_it_was():
    zx = resumed()
    assert (zx.pages[40][10], zx.pages[40][250], zx.nextregs[7] & 3) == (10, 0, 2)
    assert zx.card.read("kept.txt") == b"still here"
    *_, frame = zx.frames(6)
    assert zx.pages[40][:256] == bytes(range(256))
    assert frame.pixels[200, 300].tolist() == [255, 0, 0]
    assert frame.audio.any()


def test_no_stored_number_is_dropped():
    kept = snapshots.capture(board_of(resumed())).sections
    for name, section in read(FILE).content.sections.items():
        numbers = {key: value for key, value in section.items() if isinstance(value, int)}
        assert {key: kept[name][key] for key in numbers} == numbers
