"""Firmware goes with the ROM, not with the model."""

import pytest

import zxemu
from tests.outside import media
from zxemu.media import load_roms
from zxemu.models import MODELS


def test_the_plus2s_roms_are_known_in_a_128k():
    zx = zxemu.Machine("128k", rom=load_roms(MODELS["plus2"]))
    zx.basic.execute("LET a=6*7")
    assert zx.basic.variables == {"a": 42}


@pytest.mark.parametrize("model", ["48k", "128k", "plus2"])
def test_a_patched_rom_still_loads_and_takes_commands(model, tmp_path):
    rom = load_roms(MODELS[model]).replace(b"Sinclair", b"Stranger").replace(b"Amstra", b"Others")
    (tmp_path / "a.bas").write_text("10 LET a=6*7")
    zx = zxemu.open(tmp_path / "a.bas", model, rom=rom)
    zx.basic.wait_for_report(timeout=5)  # too soon for real pulses
    zx.basic.execute("PRINT a+1")
    assert "\n43 " in zx.screen.text()


def test_a_zx80_with_the_8k_rom_takes_a_zx81_listing(tmp_path):
    rom = media("roms/zx81.edition3.rom")
    (tmp_path / "a.bas").write_text("10 PRINT SQR 2")
    zx = zxemu.open(tmp_path / "a.bas", "zx80", rom=rom)
    zx.run_until(text="1.4142136", timeout=10)
    with pytest.raises(zxemu.FormatError, match="ZX80 with the ZX81's ROM cannot load"):
        zx.load("boggle")
