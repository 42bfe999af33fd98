"""Keyboards, keywords, glyphs and reports against the tables in the ROMs."""

from string import ascii_uppercase

import pytest

from tests.basic.roms import rom
from zxemu.basic import DIALECTS
from zxemu.basic.keyboards import KEYBOARDS

SPECTRUM_EDITING = {
    4: "TRUE VIDEO", 5: "INV VIDEO", 6: "CAPS LOCK", 7: "EDIT", 8: "LEFT", 9: "RIGHT", 10: "DOWN",
    11: "UP", 12: "DELETE", 15: "GRAPHICS",
}  # fmt: skip
ZX8X_EDITING = {
    0x70: "UP", 0x71: "DOWN", 0x72: "LEFT", 0x73: "RIGHT", 0x75: "EDIT", 0x76: "ENTER",
    0x77: "RUBOUT", 0x79: "FUNCTION",
}  # fmt: skip


def legends(dialect, codes, others=None):
    names = DIALECTS[dialect].characters | DIALECTS[dialect].keywords | (others or {})
    return [names.get(code, "") for code in codes]


def scanned_keys(dialect):
    return [key for half_row in KEYBOARDS[dialect].half_rows for key in half_row][1:]


@pytest.mark.parametrize(("dialect", "start"), [("48k", 0x205), ("ts2068", 0x227)])
def test_spectrum_legends(dialect, start):
    table = rom(dialect)[start:]
    keyboard = KEYBOARDS[dialect]
    letters = [keyboard.keys[name] for name in ascii_uppercase]
    digits = [keyboard.keys[name] for name in "0123456789"]
    by_column = [row[bit].name for bit in range(4, -1, -1) for row in keyboard.half_rows[::-1]]
    special = {0x0D: "ENTER", 0x0E: "SYM", 0x20: "SPACE"}
    assert by_column == [*legends(dialect, table[:39], special), "CAPS"]
    assert [key.keyword for key in letters] == legends(dialect, range(0xE6, 0x100))
    assert [key.extended for key in letters] == legends(dialect, table[39:65])
    assert [key.extended_symbol for key in letters] == legends(dialect, table[65:91])
    assert [key.editing for key in digits] == [SPECTRUM_EDITING[code] for code in table[91:101]]
    assert [key.symbol for key in letters] == legends(dialect, table[101:127])
    assert [key.extended_symbol for key in digits] == legends(dialect, table[127:137])


@pytest.mark.parametrize(
    ("dialect", "start", "shift_9"), [("zx80", 0x6C, "HOME"), ("zx81", 0x7E, "GRAPHICS")]
)
def test_zx8x_legends(dialect, start, shift_9):
    table = rom(dialect)[start:]
    keys = scanned_keys(dialect)
    editing = ZX8X_EDITING | {0x74: shift_9}
    assert [key.character or key.name for key in keys] == legends(dialect, table[:39], editing)
    assert [key.shifted for key in keys] == legends(dialect, table[39:78], editing)
    keywords = [KEYBOARDS[dialect].keys[name].keyword for name in ascii_uppercase]
    assert keywords == legends(dialect, range(0xE6, 0x100))


def test_zx81_functions_and_graphics():
    keys = scanned_keys("zx81")
    assert [key.extended for key in keys] == legends("zx81", rom("zx81")[0xCC:0xF3])
    inverse_greys = {0x88: "\U0001fb90", 0x89: "\U0001fb91", 0x8A: "\U0001fb92"}
    graphics = legends("zx81", rom("zx81")[0xF3:0x111], inverse_greys)
    assert [key.graphic for key in keys[4:34]] == graphics


def words(dialect, start):
    """The strings of a ROM table in which bit 7 ends each."""
    word = ""
    for byte in rom(dialect)[start:]:
        word += DIALECTS[dialect].characters.get(byte & 0x7F, "?")
        if byte & 0x80:
            yield word
            word = ""


@pytest.mark.parametrize(
    ("dialect", "start", "codes"),
    [
        ("48k", 0x96, range(0xA5, 0x100)),
        ("ts2068", 0x99, [*range(0xA5, 0x100), 0x0C, *range(0x7B, 0x80)]),
        ("zx80", 0xBD, range(0xD5, 0x100)),
        ("zx81", 0x112, [*range(0xC0, 0x100), 0x40, 0x41, 0x42]),
    ],
)
def test_keywords(dialect, start, codes):
    in_rom = dict(zip(codes, words(dialect, start), strict=False))
    assert DIALECTS[dialect].keywords == {c: word for c, word in in_rom.items() if word != "?"}


@pytest.mark.parametrize("dialect", ["48k", "ts2068"])
def test_reports(dialect):
    messages = words(dialect, rom(dialect).index(b"O\xcbNEXT"))
    for message in DIALECTS[dialect].reports.values():
        assert message == next(messages)


@pytest.mark.parametrize(("dialect", "font"), [("zx80", 0xE00), ("zx81", 0x1E00)])
def test_block_graphics_match_the_font(dialect, font):
    blocks = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"
    found = {code: c for code, c in DIALECTS[dialect].characters.items() if c in blocks}
    assert len(found) == 16
    for code, character in found.items():
        glyph = rom(dialect)[font + (code & 0x3F) * 8 :]
        top, bottom = (row ^ (0xFF if code & 0x80 else 0) for row in (glyph[0], glyph[7]))
        assert character == blocks[top & 1 | top >> 7 << 1 | (bottom & 1) << 2 | bottom >> 7 << 3]
