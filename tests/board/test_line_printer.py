"""LPRINT and LLIST in 128 BASIC, which go to the serial or the parallel socket."""

import pytest

from tests.assembling import execute, read_port, write_port
from tests.blank import blank

WITH_SOCKETS = ("128k", "plus2", "plus2a", "plus3")


@pytest.mark.zx_models(*WITH_SOCKETS)
def test_lprint_and_llist_reach_the_paper(zx):
    zx.basic.execute(f'10 PRINT "£"\nLPRINT "Total: ";6*7: LPRINT "{"x" * 50}": LLIST')
    assert zx.printer.text().split("\n") == ["Total: 42", "x" * 50, '  10 PRINT "£"']
    assert zx.printer.image.shape == (4 * 8, 256)
    assert zx.printer.image[:8, :8].tobytes() == zx_glyph(zx, "T")
    zx.printer.clear()
    assert zx.printer.text() == ""


def zx_glyph(zx, character):
    rows = zx._board.rom[-768:][8 * (ord(character) - 32) :][:8]
    return bytes(row >> (7 - bit) & 1 for row in rows for bit in range(8))


@pytest.mark.zx_models("128k", "plus3")
@pytest.mark.parametrize("baud", [50, 1200, 19200])
def test_any_baud_rate_is_read(zx, baud):
    serial = 'FORMAT LPRINT "r": FORMAT LINE ' if zx.model == "plus3" else 'FORMAT "p";'
    zx.basic.execute(f'{serial}{baud}: LPRINT "U~ 0"')
    assert zx.printer.text() == "U~ 0"


@pytest.mark.zx_models("128k", "plus3")
def test_music_and_pictures_print_no_text(zx):
    zx.basic.execute('PRINT "AB": PLAY "cde": COPY: LPRINT "End"')
    assert zx.printer.text().split() == ["End"]


@pytest.mark.zx_models("128k", printer=False)
def test_with_no_printer_the_text_goes_nowhere(zx):
    zx.basic.execute('LPRINT "Lost"')
    assert zx.printer.text() == ""


def test_a_driver_of_ones_own_can_send_serial_bytes():
    zx = blank("128k")
    for port, value in ((0xFFFD, 7), (0xBFFD, 0xFF), (0xFFFD, 14)):
        write_port(zx, port, value)
    for byte in b"Hi":
        for bit in (0, *(byte >> n & 1 for n in range(8)), 1, 1):
            execute(zx, "OUT (C),A | LD B,27 | wait: DJNZ {wait}", bc=0xBFFD, a=0xF6 | bit << 3)
    assert zx.printer.text() == "Hi"


def test_the_parallel_printer_keeps_off_the_floating_bus_unless_it_was_asked_for():
    assert read_port(blank("plus3"), 0x0FFD) & 1 == 1
    zx = blank("plus3", printer=True)
    assert read_port(zx, 0x0FFD) & 1 == 0
    for byte in b"Hi":
        for port, value in ((0x0FFD, byte), (0x1FFD, 0), (0x1FFD, 0x10)):
            write_port(zx, port, value)
    assert zx.printer.text() == "Hi"
