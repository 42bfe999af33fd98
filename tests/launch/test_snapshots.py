"""Snapshots into running machines."""

import pytest

import zxemu
from tests.blank import blank
from tests.outside import media


@pytest.mark.parametrize("model", ["128k", "plus3", "tc2048"])
def test_a_48k_snapshot_runs_on_a_larger_model(zx, tmp_path, model):
    zx.basic.execute("LET a=42")
    zx.save(tmp_path / "a.z80")
    larger = zxemu.open(tmp_path / "a.z80", model)
    larger.basic.execute("PRINT a")
    assert larger.screen.text().split()[0] == "42"


def test_a_snapshot_for_a_larger_model_is_refused(zx, tmp_path):
    blank("128k").save(tmp_path / "a.z80")
    with pytest.raises(zxemu.FormatError, match=r"a\.z80: .*Use the model 128k"):
        zx.load(tmp_path / "a.z80")


def test_a_snapshot_has_not_run_but_shows_its_screen(zx, tmp_path):
    zx.basic.execute("BORDER 2")
    zx.save(tmp_path / "a.sna")
    twin = zxemu.open(tmp_path / "a.sna")
    assert twin.cpu.pc == zx.cpu.pc
    assert list(twin.screen.pixels[0, 0]) == [0xC0, 0, 0]


def test_parts_that_are_held_stay_valid(zx, tmp_path):
    cpu, memory = zx.cpu, zx.memory
    cpu.hl, memory[0x9000] = 1, 2
    zx.save(tmp_path / "a.szx")
    cpu.hl = memory[0x9000] = 0
    zx.load(tmp_path / "a.szx")
    assert (cpu.hl, memory[0x9000]) == (1, 2)


def test_a_real_szx_runs():
    zx = zxemu.open(media("spectrum/hardware-hustle.szx"))
    zx.run(seconds=2)
    assert zx.basic.listing().count("\n") == 10


@pytest.mark.zx_models("16k")
def test_a_16k_takes_back_its_sna(zx, tmp_path):
    zx.basic.execute("LET a=42")
    with pytest.warns(zxemu.ZxWarning, match="opens as a 48K"):
        zx.save(tmp_path / "a.sna")
    assert zxemu.open(tmp_path / "a.sna", "16k").basic.variables == {"a": 42}


def test_a_pentagons_snapshot_runs_on_a_128k_without_its_roms(tmp_path, monkeypatch):
    saved = blank("pentagon")
    saved.memory[0x8000] = 42
    saved.save(tmp_path / "a.z80")
    monkeypatch.setenv("ZXEMU_MEDIA", str(tmp_path / "empty"))
    with pytest.warns(zxemu.ZxWarning, match="runs on a 128k"):
        zx = zxemu.open(tmp_path / "a.z80")
    assert (zx.model, zx.memory[0x8000]) == ("128k", 42)
    with pytest.raises(zxemu.MissingRom):
        zxemu.open(tmp_path / "a.z80", model="pentagon")
