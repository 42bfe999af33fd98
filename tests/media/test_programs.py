import hashlib
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.media.conftest import stand_in
from tests.outside import REPOSITORY, media
from zxemu.cli import main
from zxemu.errors import FormatError
from zxemu.media import PROGRAMS, catalogue_model, find_program, places, programs

BY_NAME = {program.name: program for program in PROGRAMS}


def test_an_existing_file_comes_before_the_catalogue():
    Path("demo").write_bytes(b"mine")
    assert find_program("demo") == Path("demo")


@pytest.mark.parametrize("tapes", ["checkout/tapes", "checkout/zxemu/tapes"])
def test_own_programs_are_found_in_a_checkout_and_in_a_wheel(tapes, tmp_path):
    tape = tmp_path / tapes / "boggle" / "boggle.o"
    tape.parent.mkdir(parents=True)
    tape.write_bytes(b"dice")
    Path("boggle").mkdir()  # a folder of that name is not in the way
    assert find_program("boggle") == find_program("Boggle.o") == tape
    assert catalogue_model(hashlib.sha256(b"dice").hexdigest()) == "zx80"
    assert catalogue_model(hashlib.sha256(b"other").hexdigest()) is None


@pytest.mark.parametrize("name", ["zx-letterpress", "ascii-ascent"])
def test_the_ten_liners_are_found_in_the_media_folder(name, monkeypatch):
    tape = media(f"tenliners/{name}.tap")
    monkeypatch.setenv("ZXEMU_MEDIA", str(tape.parent.parent))
    assert find_program(name) == tape
    assert catalogue_model(hashlib.sha256(tape.read_bytes()).hexdigest()) == "48k"


def test_a_program_is_downloaded_once_with_its_terms(mirror, media_folder, monkeypatch, capsys):
    data, pinned = stand_in(BY_NAME["ascii-ascent"].file)
    monkeypatch.setattr(programs, "PROGRAMS", [replace(BY_NAME["ascii-ascent"], file=pinned)])
    mirror.files[pinned.source] = data  # its path has spaces in it
    for _ in range(2):
        assert find_program("ascii-ascent") == media_folder / "tenliners" / "ascii-ascent.tap"
    assert find_program("ascii-ascent").read_bytes() == data
    assert mirror.requests.count(pinned.source) == 1
    assert "CC BY-SA" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ascii-ascent", r"ascii-ascent\.tap: is missing.*ZXEMU_OFFLINE.*ASCII%20Ascent\.tap"),
        ("bogle", "no such file. Did you mean boggle"),
        ("manic.tap", r"Did you mean Manic1\.tap"),
        ("nowhere/game.tap", "no such file. `zxemu tapes`"),
        ("x" * 5000, "no such file"),
        ("a\0b", "no such file"),
        (".", "is a folder"),
    ],
    ids=range(7),
)
def test_a_program_that_cannot_be_had_is_explained(name, message):
    Path("Manic1.tap").touch()
    with pytest.raises(FormatError, match=message):
        find_program(name)


def test_the_list_labels_re_creations(monkeypatch):
    monkeypatch.setattr(places, "_PACKAGE", REPOSITORY / "zxemu")
    lines = CliRunner().invoke(main, ["tapes"]).stdout.splitlines()
    rows = {line.split()[0]: line for line in lines if line}
    assert all("re-creation" in rows[name] for name in ("boggle", "wordsquare", "spellbug"))
    assert "Jim Waterman" in rows["boggle"]
    assert "download" in rows["ascii-ascent"]
