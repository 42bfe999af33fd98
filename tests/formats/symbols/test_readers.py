"""The files are the real tools' own. Addresses are counted by hand, or read from their listings."""

import random
import shutil
import warnings
from pathlib import Path

import pytest

from zxemu import FormatError
from zxemu.symbols import Symbols

BUILT = Path(__file__).parent / "built"
SDCC = ["sdcc/game.cdb", "sdcc/game.noi", "sdcc/game.map"]
FILES = ["sjasmplus/game.sld", "z88dk/game.map", "boriel/game.map", "pasmo/game.sym", *SDCC]


def loaded(file):
    symbols = Symbols()
    symbols.load(BUILT / file)
    return symbols


def written(tmp_path, text):
    (tmp_path / "debug.txt").write_text(text)
    return loaded(tmp_path / "debug.txt")


def starts(symbols):
    return {str(line): places for line, places in symbols.source_lines().items()}


def test_sld_routines_are_neither_constants_nor_data_nor_local():
    symbols = loaded("sjasmplus/game.sld")
    assert symbols.routines() == {
        "main": (0x8000, 2),
        "music_play": (0xC000, 1),
        "level.draw": (0xC000, 3),
    }
    assert (symbols["BUFFER"], symbols["Sprite.y"], symbols["hero.y"]) == (0x8004, 1, 0x8018)
    assert "level" not in symbols
    assert symbols.place(0x8005) == "main+5"
    assert symbols.place(0xC003, 1) == "music_play.note+1"


def test_sld_lines():
    symbols = loaded("sjasmplus/game.sld")
    lines = starts(symbols)
    assert lines["game.asm:18"] == [(0x8000, 2)]  # uses the macro
    assert lines["game.asm:7"] == [(0x8002, 2), (0x800C, 2)]  # in the macro
    assert lines["game.asm:30"] == [(0xC004, 1)]  # two instructions
    assert symbols.source_at(0x8002).text.strip() == "page 1"
    assert symbols.source_at(0xC003, 3).text.strip() == "inc (hl)"  # found without its folder
    assert symbols.source_at(symbols["score"]) is None


@pytest.mark.parametrize(
    ("device", "page", "address", "bank"),
    [
        ("16384,pages.count:4", 3, 0xC000, None),  # a 48K machine
        ("16384,pages.count:8", 7, 0x0000, None),  # ROM
        ("16384,pages.count:8", 0, 0xC000, 0),
        ("8192,pages.count:224", 7, 0xE000, 3),
        ("8192,pages.count:224", 7, 0xC000, None),
    ],
)
def test_sld_pages_become_banks(tmp_path, device, page, address, bank):
    text = f"|SLD.data.version|1\na|1||0|-1|-1|Z|pages.size:{device}\n"
    symbols = written(tmp_path, f"{text}a|2||0|{page}|{address}|L|,x,\n")
    assert symbols.banked("x") == (address, bank)


@pytest.mark.parametrize("file", SDCC)
def test_sdcc(file):
    symbols = loaded(file)
    routines = symbols.routines()
    assert len(routines) == 6
    assert (routines["_main"], routines["_tune"]) == ((0x802F, None), (0xC000, 3))
    assert (symbols["game._clamp"], symbols["maths._clamp"]) == (0x8000, 0x8044)
    assert (symbols["score"], symbols.banked("tune")) == (0x9000, (0xC000, 3))
    assert symbols.place(0x9000) == "_score"
    assert not any("$" in name for name in symbols)
    lines = starts(symbols)
    assert lines["game.c:15"] == [(0x801A, None), (0x802A, None)]  # a loop's start, and its step
    assert lines["game.c:20"] == lines["game.c:22"] == [(0x802F, None)]
    assert "game.c:9" not in lines  # optimised away
    assert symbols.source_at(0x800F).text.strip() == "return 100;"
    assert symbols.source_at(0xC000, 3).text.strip() == "return 7;"
    assert [symbols.source_at(at) for at in (symbols["title"], 0x8053)] == [None, None]


def test_sdcc_without_debug_records(tmp_path):
    lines = (BUILT / "sdcc/game.noi").read_text().splitlines()
    plain = [line for line in lines if "$" not in line]
    symbols = written(tmp_path, "\n".join([*plain, "DEF _SCREEN 0x4000"]))
    assert {"_main", "_tune"} < symbols.routines().keys()
    assert not {"_score", "_SCREEN", "s__CODE"} & symbols.routines().keys()


def test_z88dk():
    symbols = loaded("z88dk/game.map")
    assert symbols.routines() == {
        "start": (0x8000, None),
        "_twice": (0x8003, None),
        "_main": (0x8015, None),
        "l_gint": (0x803B, None),
        "_music_play": (0xC000, 1),
        "level_draw": (0xC000, 3),
    }
    assert [symbols.place(at) for at in (0x8005, 0x8035)] == ["_twice+2", "_main+32"]
    assert symbols["__BANK_3_head"] == 0x3C000
    assert list(starts(symbols)) == [
        *(f"banks.asm:{n}" for n in (7, 8, 13, 14)),
        *(f"game.c:{n}" for n in (6, 11, 12, 13, 14)),
        *(f"start.asm:{n}" for n in (6, 9, 10, 11, 12, 13)),
    ]
    assert symbols.source_at(0x8033).text.strip() == "music_play();"
    assert symbols.source_at(0xC000, 3).text.strip() == "ld hl,LIVES"


def test_z88dk_banks_by_section(tmp_path):
    symbols = written(
        tmp_path,
        "_a = $C000 ; addr, public, , a_c, BANK_04, a.c:1\n"
        "_b = $C100 ; addr, public, , b_c, code_compiler, b.c:1\n",
    )
    assert symbols.routines() == {"_a": (0xC000, 4), "_b": (0xC100, 0)}


def test_boriel():
    symbols = loaded("boriel/game.map")
    assert symbols["twice"] == symbols["_twice"] == symbols["._twice"] == 0x803F
    assert (symbols["start"], symbols["score"]) == (0x8013, 0x8012)
    assert symbols.place(0x804B) == "_twice+12"
    assert "_bonus" in symbols.routines() and "_score" not in symbols.routines()


def test_pasmo_constants_are_known_from_the_source(tmp_path):
    symbols = loaded("pasmo/game.sym")
    assert symbols.routines() == {"start": (0x8000, None), "finish": (0x8004, None)}
    assert (symbols["00000000"], symbols.place(0x8003)) == (0x8002, "start+3")
    alone = loaded(shutil.copy(BUILT / "pasmo/game.sym", tmp_path))
    assert alone.place(0x8003) == "BUFFER+2"


@pytest.mark.parametrize("file", FILES)
def test_a_bad_line_is_named_and_nothing_is_added(tmp_path, file):
    lines = (BUILT / file).read_text().splitlines()
    lines.insert(3, "what \x1b is this")
    (tmp_path / "bad").write_text("\r\n".join(lines), newline="")
    symbols = Symbols()
    with pytest.raises(FormatError, match=r"bad:4: 'what \\x1b is this' "):
        symbols.load(tmp_path / "bad")
    assert not symbols and not symbols.source_lines()


@pytest.mark.parametrize("file", FILES)
def test_damaged_files_are_refused_or_usable(tmp_path, file):
    chance, original = random.Random(file), (BUILT / file).read_bytes()
    scraps = [b"", b"-", b"9" * 9, b"F" * 5000, b"9" * 5000, b"../", b"\xff", b"\0"]
    scraps += [bytes([each]) for each in b"0|$:,;.\n */\\["]
    outcomes = set()
    for _ in range(100):
        data = bytearray(original)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 1, 1, 5, 40])] = chance.choice(scraps)
        (tmp_path / "fuzzed").write_bytes(data)
        try:
            with warnings.catch_warnings(action="ignore"):
                symbols = loaded(tmp_path / "fuzzed")
        except FormatError as error:
            assert str(error).removeprefix(f"{tmp_path / 'fuzzed'}:")[0].isdigit()
            outcomes.add("refused")
            continue
        outcomes.add("read")
        for place in symbols.routines().values():
            assert symbols.label(*place)[1] == 0
        for line, places in symbols.source_lines().items():
            assert f"{line}{line.text}".isprintable()
            assert all(0 <= address <= 0xFFFF for address, _ in places)
            assert symbols.source_at(*places[0])
    assert outcomes == {"read", "refused"}


def test_every_name_in_a_z88dk_map_is_a_key_and_the_last_of_two_counts(tmp_path):
    (file := tmp_path / "game.map").write_text(
        "_f = $8000 ; addr, local, , one, code_compiler, one.c:3\n"
        "_f = $8010 ; addr, local, , two, code_compiler, two.c:3\n"
        "__C_LINE_4_two_2ec = $8012 ; addr, local, , two, code_compiler, two.c:4\n"
    )
    symbols = Symbols()
    symbols.load(file)
    assert dict(symbols) == {
        "one._f": 0x8000,
        "two._f": 0x8010,
        "_f": 0x8010,
        "__C_LINE_4_two_2ec": 0x8012,
    }
    assert symbols.place(0x8012) == "two._f+2"
