"""Starting TR-DOS disks, TR-DOS's own commands, and snapshots that have a Beta 128."""

import struct
import subprocess
import zlib

import pytest

import zxemu
from tests import beta_rig as rig
from tests.assembling import assemble
from tests.blank import blank
from tests.formats.samples import sized
from tests.outside import media, program
from zxemu.errors import UsageError, ZxWarning
from zxemu.formats.disk import trdos
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import System
from zxemu.formats.disk.trd import read_trd, write_trd
from zxemu.formats.tape.header import Header, Kind
from zxemu.media import load_roms
from zxemu.models import MODELS


@pytest.fixture
def real_roms():
    media("roms/pentagon.rom")
    media("roms/trdos-5.03.rom")


def disk_with(*names):
    """Each program prints "ran" and its own name."""
    disk = blank_disk(System.BETA)
    for name in names:
        line = b'\xf5"ran %s"\r' % name.encode()
        code = b"\0\1" + struct.pack("<H", len(line)) + line
        disk = trdos.add_file(disk, name, Header(Kind.PROGRAM, b"", len(code), 1, len(code)), code)
    return write_trd(disk)


@pytest.mark.parametrize("model", [None, "48k", "128k", "plus2"])
@pytest.mark.parametrize(
    ("names", "named", "started"),
    [
        (["one", "boot"], None, "boot"),
        (["one"], None, "one"),
        (["boot", "Two"], "two", "Two"),
        (["two", "Two"], "Two", "Two"),
    ],
)
def test_what_is_started(real_roms, model, names, named, started):
    zx = zxemu.open(disk_with(*names), model, name="a.trd", program=named)
    zx.run_until(text=f"ran {started}", timeout=20)
    assert (zx.model, zx.load_notes, zx.disk.written) == (model or "pentagon", (), False)


def test_several_programs_are_listed_and_one_can_be_typed(real_roms):
    zx = zxemu.open(disk_with("one", "two"), name="a.trd")
    assert "one, two" in zx.load_notes[0]
    zx.run_until(text="2542 Free", timeout=20)
    zx.type('r"two"\n')
    zx.run_until(text="ran two", timeout=20)


def test_a_program_that_is_not_there_changes_nothing():
    zx = blank("pentagon")
    with pytest.raises(UsageError, match="Choose from: one, two"):
        zx.load(disk_with("one", "two"), name="a.trd", program="three")
    with pytest.raises(UsageError, match="is not a disk"):
        zx.load(bytes(6912), name="a.scr", program="one")
    assert (zx.disk.inserted, zx.tstates) == (False, 0)


def test_a_dos_of_our_own_is_started_at_0_for_a_boot():
    zx = rig.machine(dos=rig.dos_rom({0: "LD A,7 | HALT"}))
    zx.load(disk_with("boot"), name="a.trd")
    zx.run(frames=1)
    assert (zx.cpu.a, zx.paging.rom, zx.disk.inserted) == (7, 1, True)


def test_a_dos_of_our_own_is_given_the_command_at_its_prompt():
    editing = assemble("XOR A | CALL 5633 | CALL 3884 | DI | HALT")  # BASIC's editor, from RAM
    entry = assemble("LD HL,0 | LD DE,32768 | LD BC,16 | LDIR | JP 32768")
    dos = (editing.ljust(0x3D00) + entry).ljust(0x4000)
    zx = zxemu.Machine("48k", addons=["beta"], rom=load_roms(MODELS["48k"]) + dos)
    zx.load(disk_with("one"), name="a.trd")
    zx.run(frames=2)
    assert zx.cpu.halted
    assert zx.memory.read(zx.memory.word(23641), 7) == b'\xf7"one"\r'


@pytest.mark.slow
def test_format_save_cat_and_load(real_roms, tmp_path):
    zx = zxemu.Machine("pentagon")
    zx.disk.insert(disk_with("old"))

    def dos(command):
        zx.basic.execute(f"RANDOMIZE USR 15619: REM : {command}", timeout=120)

    zx.basic.enter("RANDOMIZE USR 0")
    dos('FORMAT "mine"')
    zx.basic.enter('10 PRINT "kept"')
    zx.memory.write(40000, data := bytes(range(250)) * 20)
    dos('SAVE "prog"')
    dos('SAVE "bytes" CODE 40000,5000')
    dos("CAT")
    assert "2523 Free" in zx.screen.text()
    zx.basic.enter("10")
    dos('LOAD "prog"')
    assert zx.basic.listing() == '10 PRINT "kept"\n'
    zx.disk.save(tmp_path / "a.trd")
    catalogue = trdos.catalogue(read_trd((tmp_path / "a.trd").read_bytes()))
    assert [catalogue.label, *(file.name for file in catalogue.files)] == [
        "mine",
        "prog.B",
        "bytes.C",
    ]
    assert catalogue.files[1].data == data


def test_z80bltst(real_roms):
    zx = zxemu.open(media("disks/trdos/z80bltst.trd"))
    zx.run_until(text="0 OK", timeout=120)
    pairs = [word.split("=") for word in zx.screen.text().split() if "=" in word]
    assert len(pairs) == 60
    assert all(found == expected for found, expected in pairs)


def in_dos(model="pentagon"):
    zx = rig.spinning(model=model)
    rig.out(zx, rig.SECTOR, 9)
    rig.begin(zx, rig.JUMP, hl=rig.JUMP)
    zx.run(tstates=100)
    return zx


def test_a_snas_flag_means_a_pentagon_in_tr_dos(tmp_path):
    in_dos().save(file := tmp_path / "a.sna")
    assert file.read_bytes()[49182] == 1
    zx = zxemu.open(file, rom=bytes(0x8000) + rig.dos_rom())
    assert (zx.model, zx.memory[0]) == ("pentagon", rig.DOS_FILLER)
    with pytest.warns(ZxWarning, match="cannot take"):
        blank("plus3").load(file)


def test_a_z80_names_the_pentagon_but_not_its_paged_rom(tmp_path):
    with pytest.warns(ZxWarning, match="TR-DOS"):
        in_dos().save(file := tmp_path / "a.z80")
    assert zxemu.open(file, rom=bytes(0xC000)).model == "pentagon"
    blank("128k").load(file)


def test_libspectrum_reads_our_szx_and_we_read_its(tmp_path):
    in_dos().save(tmp_path / "a.szx")
    subprocess.run([program("snapconv"), tmp_path / "a.szx", tmp_path / "b.szx"], check=True)
    zx = zxemu.open(tmp_path / "b.szx", rom=bytes([0xC9] * 0x8000) + rig.dos_rom())
    assert (zx.model, zx.memory[0], rig.read(zx, rig.SECTOR)) == ("pentagon", rig.DOS_FILLER, 9)


def test_a_disk_inside_an_szx_is_put_in(tmp_path):
    rig.machine().save(tmp_path / "a.szx")
    ours, image = (tmp_path / "a.szx").read_bytes(), disk_with("one")
    disk = sized(b"BDSK", struct.pack("<I3B", 3, 0, 5, 0) + zlib.compress(image))
    zx = rig.machine()
    zx.load(ours[:8] + ours[ours.index(b"Z80R") :] + disk, name="b.szx")
    zx.disk.save(tmp_path / "a.trd")
    assert ((tmp_path / "a.trd").read_bytes(), rig.drive(zx).drive.cylinder) == (image, 5)
