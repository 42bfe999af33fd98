"""`zx.disk`, a drive in copies of a machine, and the +3's own ROM at work on disks."""

import json
import pickle
import subprocess
from pathlib import Path

import pytest

import zxemu
from tests.assembling import read_port, write_port
from tests.blank import blank
from tests.core.chips.upd765_driver import (
    BUFFER,
    begin,
    complete,
    contents,
    disk_of,
    drive,
    give,
    on_sectors,
    sector,
    turning,
    wait,
)
from tests.outside import program
from zxemu.formats.disk.contents import Oddity, Place
from zxemu.formats.disk.dsk import write_dsk

WRITE, READ = 0x45, 0x46
STORED = Path(__file__).parent / "stored" / "plus3-mid-sector.zxstate"  # never regenerate it
WEAK = sector(3, Oddity.BAD_DATA_CRC)._replace(readings=(contents(3), contents(4)))


def in_mid_write():
    """The weak sector has been read once, and the second of two others is half written."""
    zx = turning(disk_of(sector(1), sector(2, Oddity.DELETED), WEAK))
    give(zx, *on_sectors(READ, 3))
    begin(zx, *on_sectors(WRITE, 1, 2), data=contents(10) + contents(20))
    zx.run(tstates=1000)
    while zx.cpu.hl < BUFFER + 700:
        zx.run(tstates=10_000)
    return zx


def check_it_finishes_the_write(zx):
    assert 700 <= zx.cpu.hl - BUFFER < 900
    assert (zx.disk.name, zx.disk.written, zx.disk.busy) == ("ours", True, True)
    assert complete(zx).status == [0x40, 0x80, 0]
    new = [sector(n)._replace(readings=(contents(n * 10),)) for n in (1, 2)]
    assert drive(zx).disk == disk_of(*new, WEAK)
    assert give(zx, *on_sectors(READ, 3)).data == contents(4)


def loaded(file):
    zx = blank("plus3")
    zx.load(file)
    return zx


@pytest.mark.parametrize("way", ["fork", "pickle", "zxstate", "szx"])
def test_a_copy_goes_on_from_mid_sector_with_a_disk_of_its_own(way, tmp_path):
    zx = in_mid_write()
    before = drive(zx).disk
    if way in ("fork", "pickle"):
        twin = zx.fork() if way == "fork" else pickle.loads(pickle.dumps(zx))
    else:
        zx.save(file := tmp_path / f"a.{way}")
        twin = loaded(file)
    check_it_finishes_the_write(twin)
    assert drive(zx).disk == before
    check_it_finishes_the_write(zx)
    assert twin.tstates == zx.tstates


def test_a_stored_state_goes_on_from_mid_sector():
    check_it_finishes_the_write(loaded(STORED))


def edited(tmp_path, file, **keys):
    state = json.loads(file.read_text())
    state["sections"]["upd765"] |= keys
    (tmp_path / "a.zxstate").write_text(json.dumps(state))
    return tmp_path / "a.zxstate"


def test_a_state_from_before_there_were_disks_keeps_its_results(tmp_path):
    old = STORED.parents[2] / "board" / "stored" / "plus3-v2.zxstate"
    zx = loaded(edited(tmp_path, old, next_result=0x48, results_due=7, seek_result=0x69))
    assert [read_port(zx, 0x3FFD) for _ in range(7)] == [0x48, 0, 0, 0, 0, 0, 0]
    assert give(zx, 8).results == [0x69, 0]
    zx = loaded(edited(tmp_path, old, command=4, parameters_due=1))
    assert give(zx, 0).results == [0x50]


@pytest.mark.parametrize(
    "keys", [{"disk": "eAEDAAAAAAE="}, {"track": "eAEDAAAAAAE="}, {"disk": 1}, {"stage": 10}]
)
def test_a_damaged_drive_is_refused(tmp_path, keys):
    with pytest.raises(zxemu.FormatError, match="section upd765"):
        loaded(edited(tmp_path, STORED, **keys))


def test_writes_reach_a_file_only_when_it_is_saved(tmp_path):
    (file := tmp_path / "a.dsk").write_bytes(original := write_dsk(disk_of(sector(1))))
    zx = turning(None)
    zx.disk.insert(file)
    assert (zx.disk.inserted, zx.disk.file, zx.disk.written) == (True, file, False)
    give(zx, *on_sectors(WRITE, 1), data=contents(9))
    zx.disk.save(tmp_path / "b.dsk")
    zx.disk.eject()
    assert (zx.disk.inserted, zx.disk.file, zx.disk.name) == (False, None, "")
    assert file.read_bytes() == original
    zx.disk.insert((tmp_path / "b.dsk").read_bytes())
    assert give(zx, *on_sectors(READ, 1)).data == contents(9)


def test_the_drive_is_busy_only_while_it_is_used():
    zx = turning(disk_of(sector(1)))
    wait(zx, 100)
    assert not zx.disk.busy  # though the motor runs
    give(zx, *on_sectors(READ, 1))
    assert zx.disk.busy
    wait(zx, 600)
    assert not zx.disk.busy


def test_a_reset_stops_the_motor_and_keeps_what_was_written():
    zx = turning(disk_of(sector(1)))
    give(zx, *on_sectors(WRITE, 1), data=contents(9))
    zx.reset()
    assert give(zx, *on_sectors(READ, 1)).status == [0x48, 0, 0]
    write_port(zx, 0x1FFD, 0x08)
    wait(zx, 500)
    assert give(zx, *on_sectors(READ, 1)).data == contents(9)


def test_another_emulators_snapshot_leaves_the_disk_in_and_turning(tmp_path):
    zx = turning(disk_of(sector(1)))
    zx.save(tmp_path / "a.z80")
    give(zx, *on_sectors(WRITE, 1), data=contents(9))
    zx.load(tmp_path / "a.z80")
    assert (zx.disk.name, zx.disk.written) == ("ours", True)
    assert give(zx, *on_sectors(READ, 1)).data == contents(9)


def test_what_cannot_be_done_is_refused_and_the_disk_stays(tmp_path):
    with pytest.raises(zxemu.UsageError, match="no disk drive"):
        blank("48k").disk.new()
    with pytest.raises(zxemu.FormatError, match="Use the model plus3"):
        blank("plus2a").disk.insert(write_dsk(disk_of(sector(1))))
    zx = blank("plus3")
    with pytest.raises(zxemu.UsageError, match="no disk in the drive"):
        zx.disk.save(tmp_path / "a.dsk")
    zx.disk.new()
    zx.save(tmp_path / "a.z80")
    with pytest.raises(zxemu.FormatError, match="is not a disk"):
        zx.disk.insert(tmp_path / "a.z80")
    with pytest.raises(zxemu.ZxError, match=r"\.dsk"):
        zx.disk.save(tmp_path / "a.png")
    assert zx.disk.inserted


@pytest.mark.zx_models("plus3")
def test_basic_formats_saves_and_loads_and_cpmtools_reads_it(zx, tmp_path):
    drive(zx).insert(disk_of())
    zx.basic.execute('FORMAT "a:"', timeout=120)
    numbers = [each.id.number for each in drive(zx).disk.track(Place(39, 0)).sectors]
    assert sorted(numbers) == list(range(1, 10))
    zx.memory[30000:35000] = contents(1, 5000)
    zx.basic.execute('SAVE "bytes.bin" CODE 30000,5000')
    zx.basic.execute("CAT")
    assert "BYTES   .BIN   6K" in zx.screen.text()
    assert "167K free" in zx.screen.text()
    zx.disk.save(file := tmp_path / "a.dsk")
    zx.disk.insert(file)
    zx.basic.execute('LOAD "bytes.bin" CODE 40000')
    assert zx.memory[40000:45000] == contents(1, 5000)

    options = ["-f", "pcw", "-T", "edsk", file]
    subprocess.run([program("fsck.cpm"), "-n", *options], check=True)
    subprocess.run([program("cpmcp"), *options, "0:bytes.bin", tmp_path / "out"], check=True)
    copied = (tmp_path / "out").read_bytes()
    assert (copied[:8], copied[128:5128]) == (b"PLUS3DOS", contents(1, 5000))


@pytest.mark.zx_models("plus3")
def test_basic_is_told_of_a_protected_disk(zx):
    zx.disk.new()
    zx.disk.protected = True
    zx.basic.enter('SAVE "a" CODE 0,1')
    zx.run_until(text="write protected", timeout=20)
    assert not zx.disk.written
