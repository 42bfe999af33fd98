"""The committed tapes are what their sources build."""

import pytest

from tapes.build import RECIPES, SOURCES, build
from tests.outside import program
from zxemu.media.catalogue import PROGRAMS


@pytest.mark.parametrize("tape", RECIPES)
def test_a_tape_equals_what_its_source_builds(tape, tmp_path):
    if (SOURCES / tape).with_suffix(".asm").exists():
        program("pasmo")
    build(tape, tmp_path)
    built, committed = (tmp_path / tape).read_bytes(), (SOURCES / tape).read_bytes()
    assert built == committed, "run python tapes/build.py"


def test_every_own_program_in_the_catalogue_has_a_recipe():
    assert {entry.file for entry in PROGRAMS if isinstance(entry.file, str)} == set(RECIPES)
