import numpy as np
import pytest
from PIL import Image

import zxemu
from tests.assembling import execute, read_port
from tests.blank import blank


def first_line(zx):
    return zx.screen.text().split("\n")[0].rstrip()


def test_text_is_24_lines_of_32(zx):
    assert [len(line) for line in zx.screen.text().split("\n")] == [32] * 24


@pytest.mark.parametrize(
    ("statement", "line"),
    [
        ('PRINT "£©↑ ▘▚█"', "£©↑ ▘▚█"),
        ('PRINT INVERSE 1;" A B "', " A B"),
        ('PRINT INK 7;"hidden"; INK 0;"seen"', "      seen"),
        ("PLOT 9,175", " \ufffd"),
    ],
)
def test_what_a_viewer_reads(zx, statement, line):
    zx.basic.execute(statement)
    assert first_line(zx) == line


def test_a_programs_own_font_is_read(zx):
    zx.memory[0x9000:0x9300] = bytes(row | row >> 1 for row in zx.memory[0x3D00:0x4000])
    zx.basic.execute('POKE 23607,143: PRINT "Bold"')
    assert first_line(zx) == "Bold"


def test_cell(zx):
    zx.basic.execute('PRINT AT 3,5; INK 2; PAPER 6; BRIGHT 1; FLASH 1;"x"')
    cell = zx.screen.cell(3, 5)
    assert (cell.char, cell.ink, cell.paper, cell.bright, cell.flash) == ("x", 2, 6, True, True)
    with pytest.raises(zxemu.ZxError, match="col must be 0 to 31"):
        zx.screen.cell(0, 32)


def test_a_screenshot_is_the_last_frame(zx, tmp_path):
    zx.basic.execute("BORDER 1")
    *_, frame = zx.frames(2)
    zx.screen.save(tmp_path / "shot.png")
    pixels = np.asarray(Image.open(tmp_path / "shot.png"))
    np.testing.assert_array_equal(pixels, zx.palette[frame.image])
    assert list(pixels[0, 0]) == [0, 0, 0xC0]


@pytest.mark.parametrize(
    ("data", "model", "colour"),
    [
        (b"\xff" * 6144 + b"\x02" * 768, "48k", [0xC0, 0, 0]),
        (b"\xff" * 6144 + b"\x04" * 6144, "tc2048", [0, 0xC0, 0]),
        (b"\xff" * 12288 + b"\x0e", "tc2048", [0, 0, 0xFF]),
    ],
    ids=["plain", "hi-colour", "hi-res"],
)
def test_a_screen_file_stays_on_show(tmp_path, data, model, colour):
    (tmp_path / "a.scr").write_bytes(data)
    zx = zxemu.open(tmp_path / "a.scr")
    zx.run(frames=60)
    assert (zx.model, list(zx.screen.pixels[200, 200])) == (model, colour)


@pytest.mark.zx_models("16k", "48k", "tc2048", "ts2068", "zx81")
def test_lprint_and_copy(zx, tmp_path):
    zx.basic.enter('10 LPRINT "FIRST 12"\n20 PRINT AT 1,29;"END"\n30 COPY')
    zx.basic.execute("RUN")
    assert zx.printer.text().rstrip().split("\n") == ["FIRST 12", "", "END".rjust(32)]
    zx.printer.save(tmp_path / "paper.png")
    paper = ~np.asarray(Image.open(tmp_path / "paper.png"))
    np.testing.assert_array_equal(
        paper[8:184],
        zx.screen.pixels[-296 + 48 if zx.model != "ts2068" else 24 :, 48:304, 0][:176] == 0,
    )


@pytest.mark.zx_models("128k")
def test_a_128k_prints_in_48_basic(zx):
    zx.basic.execute("SPECTRUM")
    zx.basic.execute('LPRINT: LPRINT "48"')  # at first the buffer holds the paging routines
    assert zx.printer.text().split("\n")[1] == "48"


def test_the_printer_at_its_port():
    zx = blank("48k")
    assert read_port(zx, 0xFB) == read_port(zx, 0x7B) == 0x3E
    one_row = """
            XOR A | OUT ($FB),A
    edge:   IN A,($FB) | RLA | JR NC,{edge}
            LD B,0
    dot:    IN A,($FB) | RRA | JR NC,{dot}
            LD A,B | RRCA | AND $80 | OUT ($FB),A | DJNZ {dot}
            LD A,4 | OUT ($FB),A
    """
    assert execute(zx, one_row) == pytest.approx((64 + 255) * 220, abs=120)
    assert zx.printer.image.tolist()[0][:254] == [False, True] * 127


def test_the_start_of_a_row_is_latched_until_the_next_write():
    zx = blank("48k")
    execute(zx, "XOR A | OUT ($FB),A | LD BC,800 | wait: DEC BC | LD A,B | OR C | JR NZ,{wait}")
    assert read_port(zx, 0xFB) == 0xBF
    execute(zx, "XOR A | OUT ($FB),A")
    assert not read_port(zx, 0xFB) & 0x80


@pytest.mark.parametrize(
    ("model", "options", "port"),
    [("48k", {"printer": False}, 0xFB), ("plus3", {}, 0xFB), ("ts2068", {}, 0x7B)],
)
def test_where_no_printer_answers(model, options, port):
    assert read_port(blank(model, **options), port, at=0) == 0xFF
