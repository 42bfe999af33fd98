"""Pokes: finding, typing, applying, and waiting for the game."""

import pytest

import zxemu
from tests.basic.helpers import zxemu as command
from tests.formats.test_members import zipped
from tests.formats.test_pokes import POK
from zxemu.formats.pokes import Poke
from zxemu.formats.tape.contents import Kind, Tape, spectrum_file
from zxemu.formats.writing import encode
from zxemu.machine import pokes
from zxemu.machine.poke_timing import PokesAfterLoading


@pytest.mark.parametrize(
    "text", ["35899,10", " POKE 35899, 10", "$8C3B,$a", "0x8c3b,0AH", "poke#8C3B,&0a", "35899,010"]
)
def test_the_ways_to_write_a_poke(text):
    assert pokes.parse_pokes(text) == (Poke(35899, 10),)


def test_banks_and_several_pokes():
    assert pokes.parse_pokes("3:49152,0: POKE 40000,1") == (Poke(49152, 0, 3), Poke(40000, 1))


@pytest.mark.parametrize("text", ["", "35899", "65536,0", "40000,256", "8:49152,0", "1,2,3"])
def test_what_is_no_poke_is_refused(text):
    with pytest.raises(zxemu.UsageError):
        pokes.parse_pokes(text)


def test_pokes_reach_a_hidden_bank_and_are_undone():
    zx = zxemu.Machine("128k")
    zx.memory[40000] = 9
    wanted = pokes.parse_pokes("3:49153,7:40000,1:40000,2")
    undoing = pokes.apply_pokes(zx, wanted)
    assert (zx.banks[3][1], zx.memory[49153], zx.memory[40000]) == (7, 0, 2)
    assert pokes.is_applied(zx, wanted[:1])
    pokes.apply_pokes(zx, undoing)
    assert (zx.banks[3][1], zx.memory[40000], pokes.is_applied(zx, wanted[:1])) == (0, 9, False)


@pytest.mark.parametrize("bad", ["3:49152,1", "0,1"])
def test_a_refused_poke_changes_nothing(bad):
    zx = zxemu.Machine()
    with pytest.raises(zxemu.UsageError, match="no RAM"):
        pokes.apply_pokes(zx, pokes.parse_pokes(f"40000,1;{bad}"))
    assert zx.memory[40000] == 0


def test_the_pok_is_found_by_the_games_name_or_in_its_zip(tmp_path):
    for name in ("JET SET (1984)(Maker).POK", "Jet Set 2.pok"):
        (tmp_path / name).write_bytes(POK)
    assert pokes.find_pok_file(tmp_path / "JetSet - Side A.tzx").suffix == ".POK"
    assert pokes.find_pok_file(tmp_path / "Jet Set 2.tap").name == "Jet Set 2.pok"
    assert pokes.find_pok_file(tmp_path / "Jet.tap") is None
    archive = zipped(tmp_path / "a.zip", {"b.tap": b"x", "cheats/c.pok": POK})
    assert len(pokes.read_trainers(pokes.find_pok_file(archive / "b.tap"))) == 2


def test_a_trainer_is_chosen_by_name_or_number(tmp_path):
    (file := tmp_path / "a.pok").write_bytes(POK)
    assert pokes.pokes_named(f"{file}:1") == pokes.pokes_named(f"{file}:infinite")
    assert pokes.pokes_named(f"{file}:2=9") == (Poke(40001, 9),)
    for choice, message in [("", "2  Number"), (":lives", "choose"), (":2", "needs a value")]:
        with pytest.raises(zxemu.UsageError, match=message):
            pokes.pokes_named(f"{file}{choice}")


def game(folder, then, code=b"\x05", unused_parts=0):
    """A loader, and code at 40000."""
    zx = zxemu.Machine()
    zx.basic.enter(f'10 CLEAR 39999: LOAD ""CODE : {then}')
    program = zx.memory[23755 : int.from_bytes(zx.memory[23627:23629], "little")]
    blocks = spectrum_file(Kind.PROGRAM, "game", bytes(program), 10, len(program))
    blocks += spectrum_file(Kind.CODE, "code", code, 40000) * (1 + unused_parts)
    (file := folder / "game.tap").write_bytes(encode(Tape(blocks), "game.tap"))
    return file


@pytest.mark.parametrize(
    ("loading", "then"), [("--fast-load", ""), ("--no-fast-load", "PAUSE 100: ")]
)
def test_run_pokes_after_the_code_has_loaded(tmp_path, loading, then):
    file = game(tmp_path, f'{then}PRINT "LIVES ";PEEK 40000')
    result = command("run", "--headless", "--text", loading, str(file), "--poke", "40000,99")
    assert "LIVES 99" in result.stdout


def test_a_game_that_moves_itself_is_poked_afterwards(tmp_path):
    zx = zxemu.open(game(tmp_path, "PRINT PEEK 40000: POKE 40000,6: PAUSE 0"))
    PokesAfterLoading(zx, [Poke(40000, 99)])
    zx.run(seconds=2)
    assert (zx.screen.text().split()[-1], zx.memory[40000]) == ("5", 99)


def test_a_game_with_more_levels_on_its_tape_is_poked(tmp_path):
    zx = zxemu.open(game(tmp_path, "PAUSE 0", unused_parts=1))
    PokesAfterLoading(zx, [Poke(40000, 99)])
    zx.run(seconds=5)
    assert zx.memory[40000] == 99


def test_a_run_that_ends_too_soon_says_so(tmp_path):
    options = ("--no-fast-load", "--seconds", "1", "--poke", "40000,1")
    result = command("run", "--headless", str(game(tmp_path, "STOP")), *options)
    assert "nothing was poked" in result.stderr
