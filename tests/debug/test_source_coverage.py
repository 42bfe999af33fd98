"""Profiles of examples/banked, which has music_play in bank 1 and level_draw in bank 3, at C000."""

import shutil
import subprocess

import pytest

import zxemu
from tests.outside import REPOSITORY, program

pytestmark = pytest.mark.zx_models("128k")


@pytest.fixture
def game(tmp_path):
    return shutil.copytree(REPOSITORY / "examples/banked", tmp_path / "game")


@pytest.fixture
def profile(zx, game):
    """Of two notes. The other bank is then paged in."""
    zx.load(game / "game.sna")
    zx.symbols.load(game / "game.sld")
    with zx.debug.profile() as profile:
        zx.call("play_music", iff1=0)
        zx.call("play_music", iff1=0)
    zx.call("page_in", a=3)
    return profile


def runs_by_text(profile, name):
    lines = profile.source_lines.items()
    return [(line.text.strip(), runs) for line, runs in lines if line.file.name == name]


def test_a_run_in_one_bank_is_not_charged_to_another(profile):
    assert set(profile.labels) == {
        "play_music", "page_in", "music_play", "music_play.sound", "ay_write",
    }  # fmt: skip
    assert profile.labels["music_play"].runs == 2
    assert [each.text for each in profile.missed("music_play", "ay_write")] == ["LD HL,tune"]
    assert len(profile.missed("level_draw", "fill_attributes")) == 12
    assert "level" not in profile.table("label") + profile.in_bank(1).table()


def test_lines_are_counted_in_their_own_bank(profile):
    music = dict(runs_by_text(profile, "music.asm"))
    assert (music["ld a,(hl)"], music["ld hl,tune"], music["ld b,$BF"]) == (2, 0, 6)
    assert [runs for _, runs in runs_by_text(profile, "level.asm")] == [0] * 18
    assert {line.file.name for line in profile.in_bank(1).source_lines} == {"music.asm"}


def test_stacks_name_routines_by_their_bank_and_skip_local_labels(profile):
    assert set(profile.stacks) == {
        ("play_music",), ("play_music", "page_in"),
        ("music_play",), ("music_play", "ay_write"), ("ay_write",),
    }  # fmt: skip
    assert sum(profile.in_bank(1).stacks.values()) == profile.banks[1].tstates


def test_genhtml_reads_the_coverage(profile, tmp_path):
    (tmp_path / "lcov.info").write_text(profile.lcov())
    command = [program("genhtml"), "lcov.info", "-o", "html"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "(27 of 58 lines)" in result.stdout
    assert "level_draw" in next(tmp_path.rglob("level.asm.gcov.html")).read_text()


def test_a_source_that_is_absent_is_left_out(profile, game):
    (game / "level.asm").unlink()
    files = [row for row in profile.lcov().splitlines() if row.startswith("SF:")]
    assert files == [f"SF:{game / 'game.asm'}", f"SF:{game / 'music.asm'}"]


def test_coverage_needs_source_lines(zx):
    with pytest.raises(zxemu.UsageError, match="no source lines"):
        zx.debug.profile().lcov()
