import copy
import pickle
import shutil

import pytest

from tests.formats.symbols.test_readers import BUILT, loaded
from zxemu import UsageError
from zxemu.symbols import Symbols


@pytest.fixture
def symbols():
    return loaded("sjasmplus/game.sld")


def test_one_bank_never_answers_for_another(symbols):
    assert [symbols.place(0xC001, bank) for bank in (1, 3, 4)] == [
        "music_play+1",
        "level.draw+1",
        "",
    ]
    lines = [str(symbols.source_at(0xC000, bank)) for bank in (1, 3, 4)]
    assert lines == ["game.asm:28", "level.asm:3", "None"]


@pytest.mark.parametrize(("bank", "name"), [(1, "music_play"), (3, "level.draw")])
def test_no_bank_is_the_one_paged_in(symbols, bank, name):
    assert symbols.follow_paging(lambda _address: bank).place(0xC000) == name


def test_a_line_stands_for_an_address(symbols):
    assert symbols.address("game.asm:19") == symbols.value("game.asm:19") == 0x8007
    assert symbols.banked("parts/level.asm:4") == (0xC003, 3)
    assert symbols.banked("game.asm:27") == symbols.banked("music_play")  # only a label is there
    assert symbols.banked("music_play", 4) == (0xC000, 4)
    assert symbols.all_banked("game.asm:6") == [(0x8000, 2), (0x800A, 2)]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("game.asm:99", "no code at or after line 99"),
        ("game.asm:0", "no code at line 0"),
        ("gane.asm:19", "Did you mean 'game.asm'"),
        ("\0:1", "No code comes from"),
    ],
)
def test_a_line_that_is_not_there(symbols, line, complaint):
    with pytest.raises(UsageError, match=complaint):
        symbols.address(line)
    assert symbols.get(line) is None


def test_two_files_of_one_name(symbols):
    symbols.load(BUILT / "sdcc/game.cdb")
    symbols.load(BUILT / "z88dk/game.map")
    with pytest.raises(UsageError, match="Give its folder"):
        symbols.address("game.c:14")
    assert symbols.address("z88dk/game.c:14") == 0x8034


@pytest.mark.parametrize(
    "duplicate", [Symbols, Symbols.copy, copy.copy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_copies_are_whole_and_independent(symbols, duplicate):
    twin = duplicate(symbols)
    assert (twin.routines(), twin.source_lines()) == (symbols.routines(), symbols.source_lines())
    twin.clear()
    assert not twin.source_lines() and symbols.banked("game.asm:28") == (0xC000, 1)


def test_it_is_still_a_dictionary(symbols):
    assert symbols.place(0x8003) == "main+3"
    symbols["music_play"] = 0x8002
    assert (symbols.place(0x8003), symbols.banked("music_play").bank) == ("music_play+1", None)
    symbols |= {"mine": 0x8003}
    assert symbols.place(0x8003) == "mine"
    del symbols["mine"]
    assert symbols.place(0x8003) == "music_play+1"
    assert (symbols | {"x": 1}).banked("level.draw") == (0xC000, 3)


def test_a_plain_file_of_the_same_build_takes_nothing_away(symbols, tmp_path):
    (tmp_path / "a.sym").write_text("music_play: EQU 0xC000\nBUFFER: EQU 0x8004\n")
    symbols.load(tmp_path / "a.sym")
    assert (symbols.banked("music_play").bank, symbols.place(0x8004)) == (1, "main+4")


def test_loading_again_replaces_the_lines(tmp_path):
    file = tmp_path / "game.sld"
    shutil.copy(BUILT / "sjasmplus/game.sld", file)
    symbols = loaded(file)
    file.write_text(file.read_text().replace("game.asm|19|", "game.asm|99|"))
    symbols.load(file)
    assert 19 not in {line.number for line in symbols.source_lines()}
    assert (symbols.source_at(0x8007).number, symbols.source_at(0x8007).text) == (99, "")
