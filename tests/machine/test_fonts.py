"""Reading the screen by a font that the ROM knows nothing of."""

import numpy as np
import pytest

import zxemu
from zxemu.testing import booted

FONT = np.random.default_rng(1).bytes(768)


def glyph(character):
    return FONT[8 * (ord(character) - 32) :][:8]


def draw(zx, glyphs):
    """At the top left, as a game's own routine would."""
    for column, rows in enumerate(glyphs):
        for line, byte in enumerate(rows):
            zx.memory[0x4000 + 256 * line + column] = byte


@pytest.fixture
def game():
    zx = booted("128k")
    draw(zx, map(glyph, "Score:42"))
    return zx


def test_a_font_is_bytes_an_address_or_a_symbol(game):
    game.memory[0x9000:0x9300] = FONT
    game.symbols["font"] = 0x9000
    assert game.screen.text().startswith("\ufffd" * 8)
    every_code = bytes(256) + FONT + bytes(1024)
    for font in (FONT, bytearray(FONT), every_code, 0x9000, np.uint16(0x9000), "font"):
        assert game.screen.text(font).startswith("Score:42 ")
        assert game.screen.cell(0, 6, font).char == "4"
    assert "Tape Loader" in game.screen.text(FONT)


def test_a_symbol_finds_its_font_in_a_bank_that_is_paged_out(game, tmp_path):
    (tmp_path / "game.sld").write_text(
        "|SLD.data.version|1\n"
        "game.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4,"
        "slots.adr:0,16384,32768,49152\n"
        "game.asm|3||0|3|49408|L|,font,\n"
    )
    game.symbols.load(tmp_path / "game.sld")
    game.banks[3][0x100:0x400] = FONT
    assert game.paging.ram != 3
    assert game.screen.text("font").startswith("Score:42")


def test_a_font_may_be_short_or_in_its_own_order(game):
    assert game.screen.text(FONT[: 8 * 27]).startswith("\ufffd" * 5 + ":42")
    own = b"".join(map(glyph, "24Secor"))
    game.memory[0x10000 - len(own) :] = own
    for font in (own, 0x10000 - len(own)):
        assert game.screen.text(font, characters="24SECOR").startswith("SCORE\ufffd42")


def test_the_given_font_wins_over_the_roms_and_reads_in_inverse():
    zx = booted()
    letter_o = zx.memory[0x3C00 + 8 * ord("O") :][:8]
    draw(zx, [letter_o, bytes(255 - byte for byte in letter_o)])
    assert zx.screen.text(letter_o, characters="0").startswith("00 ")


def test_a_zx81_font_is_in_the_zx81s_order():
    zx = booted("zx81")
    font = bytearray(zx.memory[0x1E00:0x2000])
    a, k = 8 * 38, 8 * 48
    font[a : a + 8], font[k : k + 8] = font[k : k + 8], font[a : a + 8]
    assert (zx.screen.text().strip(), zx.screen.text(font).strip()) == ("K", "A")


@pytest.mark.parametrize(
    ("font", "characters", "complaint"),
    [
        (b"", None, "8 bytes for each"),
        (bytes(767), None, "767"),
        (bytes(776), None, "97 glyphs"),
        (bytes(16), "ABC", "only 2"),
        (bytes(16), "", "one character for each"),
        (bytes(16), 5, "must be a string"),
        (None, "ABC", "font= too"),
        (0x10000, None, "65535"),
        ("fnot", None, "no symbol"),
        (1.5, None, "takes bytes"),
    ],
)
def test_a_bad_font_is_explained(game, font, characters, complaint):
    with pytest.raises(zxemu.UsageError, match=complaint):
        game.screen.text(font, characters=characters)
