"""Starting a +3's disk, and a tape beside one."""

import pytest

import zxemu
from tests.assembling import assemble
from tests.core.chips.upd765_driver import drive
from tests.outside import media
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import Place, System
from zxemu.formats.disk.surface import with_sector_data

pytestmark = pytest.mark.zx_models("plus3")


def disk_with(zx, file, *names):
    zx.disk.new()
    for name in names:
        zx.basic.enter(f'10 PRINT "this is {name}": PAUSE 0')
        zx.basic.execute(f'SAVE "{name}" LINE 10')
    zx.disk.save(file)
    return file


@pytest.mark.parametrize("names", [("other", "disk"), ("only.bas",)])
def test_the_program_called_disk_starts_or_else_the_only_one(zx, tmp_path, names):
    started = zxemu.open(disk_with(zx, tmp_path / "a.dsk", *names))
    started.run_until(text=f"this is {names[-1]}", timeout=20)
    assert (started.model, started.load_notes) == ("plus3", ())


def test_several_programs_are_listed(zx, tmp_path):
    zx.load(disk_with(zx, tmp_path / "a.dsk", "one", "two"))
    zx.run_until(text="TWO", timeout=20)
    assert 'LOAD "ONE"' in zx.load_notes[0]


def test_a_boot_sector_starts(zx, tmp_path):
    code = assemble("LD HL,12345 | stay: JR {stay}", 0xFE10).ljust(512 - 16, b"\0")
    start = bytes([0, 0, 40, 9, 2, 1, 3, 2, 0x2A, 0x52]).ljust(15, b"\0")
    data = start + bytes([(3 - sum(start + code)) % 256]) + code
    drive(zx).insert(with_sector_data(blank_disk(System.PLUS_3), Place(0, 0), 1, data))
    zx.disk.save(tmp_path / "a.dsk")
    zx.load(tmp_path / "a.dsk")
    zx.run_until(pc=0xFE13, timeout=20)
    assert zx.cpu.hl == 12345


def test_a_tape_loads_though_a_disk_is_in(zx, tmp_path):
    disk_with(zx, tmp_path / "a.dsk", "disk")
    (tmp_path / "a.bas").write_text('10 PRINT "from tape"\n')
    zx.load(tmp_path / "a.bas")
    zx.run_until(text="from tape", timeout=2)


def test_without_autorun_the_menu_waits(zx, tmp_path):
    zx.load(disk_with(zx, tmp_path / "a.dsk", "disk"), autorun=False)
    zx.run(frames=250)
    assert "Loader" in zx.screen.text()
    assert zx.disk.inserted


def test_a_program_that_the_loader_started_is_told_of_an_empty_drive(zx):
    zx.disk.new()
    zx.basic.enter('10 PRINT "take it out": PAUSE 200: LOAD "more"')
    zx.basic.execute('SAVE "disk" LINE 10')
    zx.reset()
    zx.type("\n")
    zx.run_until(text="take it out", timeout=20)
    zx.disk.eject()
    with pytest.raises(zxemu.BasicError, match="Drive not ready"):
        zx.basic.wait_for_report()


def test_a_real_disk_starts(zx):
    zx.load(media("disks/plus3/paw.dsk"))
    zx.run_until(text="Press any key for Main Menu", timeout=30)
