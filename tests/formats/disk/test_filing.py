import json
import struct
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import outside
from tests.basic.helpers import zxemu
from tests.formats.disk import samples
from tests.formats.samples import BASIC, converted, opened
from zxemu.errors import FormatError, ZxWarning
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import Disk, Place, Sector, SectorId, System, Track
from zxemu.formats.disk.filing import catalogue
from zxemu.formats.disk.surface import places, with_sector_data
from zxemu.formats.tape.contents import programs
from zxemu.formats.writing import encode

LONG = bytes(range(253)) * 160


def cpm(tool, image, *arguments, disk_format="pcw"):
    command = [outside.program(tool), "-f", disk_format, "-T", "edsk", image, *arguments]
    return subprocess.check_output(command, text=True)


def test_blank_disks_have_the_room_that_cat_reports():
    assert catalogue(blank_disk(System.PLUS_3)) == ((), 173 * 1024, "")
    assert catalogue(blank_disk(System.BETA)) == ((), 2544 * 256, "")


@pytest.mark.parametrize("system", System)
@settings(max_examples=8)
@given(st.lists(st.integers(1, 40000) | st.sampled_from([16256, 16257, 32640]), max_size=4))
def test_any_files_read_back(system, sizes):
    disk = blank_disk(system)
    for number, size in enumerate(sizes):
        disk = samples.with_code(disk, f"F{number}", LONG[number:][:size])
    found = [(file.data, file.is_whole, file.surplus_bytes) for file in catalogue(disk).files]
    assert found == [(LONG[number:][:size], True, 0) for number, size in enumerate(sizes)]


def test_cpmtools_reads_our_files_and_we_read_its(tmp_path):
    disk = samples.with_code(samples.with_files("plus3"), "LONG.BIN", LONG)
    (image := tmp_path / "a.dsk").write_bytes(encode(disk, image))
    assert cpm("cpmls", image).split() == ["0:", "code", "hello", "long.bin"]
    cpm("cpmcp", image, "0:long.bin", tmp_path / "long")
    stored = (tmp_path / "long").read_bytes()
    header = b"PLUS3DOS\x1a\1\0" + struct.pack("<IBHH", 128 + len(LONG), 3, len(LONG), 40000)
    assert stored.startswith(header) and stored[127] == sum(stored[:127]) % 256
    assert stored[128:].startswith(LONG)
    (tmp_path / "theirs").write_bytes(LONG[5:])
    cpm("cpmcp", image, tmp_path / "theirs", "3:theirs.txt")
    assert catalogue(opened(image.read_bytes())).files[-1][:3] == ("3:THEIRS.TXT", LONG[5:], None)


@pytest.mark.parametrize("name", ["dizzy7.dsk", "amstrad-compilation-b.dsk"])
def test_a_real_disk_has_the_files_that_cpmtools_finds(name, tmp_path):
    disk = opened(outside.media(f"disks/plus3/{name}").read_bytes())
    (image := tmp_path / "a.dsk").write_bytes(encode(disk, image))
    (folder := tmp_path / "files").mkdir()
    cpm("cpmcp", image, "0:*", folder)
    files = {file.name.lower(): file for file in catalogue(disk).files}
    assert sorted(files) == sorted(each.name for each in folder.iterdir())
    for name, file in files.items():
        assert (folder / name).read_bytes()[128 if file.header else 0 :].startswith(file.data)


def test_a_720k_disk_has_two_sides_and_two_byte_block_numbers():
    def track(place):
        return Track(tuple(Sector(SectorId(*place, n, 2), (b"\xe5" * 512,)) for n in range(1, 10)))

    disk = Disk(System.PLUS_3, 80, 2, {place: track(place) for place in places(80, 2)})
    specification = bytes([3, 0x81, 80, 9, 2, 1, 4, 4, 0x2A, 0x52]).ljust(512, b"\0")
    disk = with_sector_data(disk, Place(0, 0), 1, specification)
    assert catalogue(disk).free_bytes == 706 * 1024
    disk = samples.with_code(disk, "LONG", LONG)
    first_entry = disk.track(Place(0, 1)).sectors[0].readings[0][:32]
    assert first_entry == b"\0LONG       \0\0\0\x80" + struct.pack("<8H", *range(4, 12))
    assert catalogue(disk).files[0].data == LONG


def test_a_trdos_program_is_followed_by_its_autostart_line():
    image, size = encode(samples.with_files("beta"), "x.trd"), len(BASIC)
    assert image[:16] == b"HELLO   B" + struct.pack("<HHBBB", size, size, 1, 0, 1)
    assert image[4096:].startswith(BASIC + b"\x80\xaa\x0a\0")
    assert image[0x8E1:0x8E8] == struct.pack("<4BHB", 3, 1, 0x16, 2, 2541, 0x10)


@pytest.mark.parametrize("system", ["plus3", "beta"])
def test_a_file_that_cannot_be_added_is_refused(system):
    disk = samples.with_files(system)
    for name, cause in (("CODE", "already has"), ("a:b", "cannot call"), ("NINELONG9", "cannot")):
        with pytest.raises(FormatError, match=cause):
            samples.with_code(disk, name, b"x")
    with pytest.raises(FormatError, match="no room"):
        for number in range(17):
            disk = samples.with_code(disk, f"F{number}", LONG)


@pytest.mark.parametrize("system", ["plus3", "beta"])
def test_a_disk_becomes_a_tape_less_what_cannot_be_read(system):
    disk = samples.with_code(samples.with_files(system), "LONG", LONG).with_track(
        Place(3, 0), Track()
    )
    with pytest.warns(ZxWarning) as warnings:
        tape = converted(disk, "tap")
    assert "cannot load: LONG" in str(warnings[0].message)
    assert [(p.name, p.program, p.autostart) for p in programs(tape)] == [("HELLO", BASIC, 10)]
    assert [block.data[1:-1] for block in tape.blocks[3:]] == [samples.CODE]


def test_info_and_list_show_a_disk(tmp_path):
    (file := tmp_path / "a.dsk").write_bytes(encode(samples.with_files("plus3"), file))
    text = zxemu("info", file).stdout
    assert "Model:   plus3" in text and "40 with 9 sectors of 512 bytes, numbered from 1" in text
    assert "2 in +3DOS, with 171K free" in text and "502  Code at 40000" in text
    assert zxemu("list", file).stdout.split()[0] == "10"
    file.write_bytes(samples.odd_dsk())
    facts = json.loads(zxemu("info", "--json", file).stdout)
    assert (facts["filing_system"], facts["files"]) == (None, [])
    assert facts["oddities"] == {
        "another track's ID": 1, "deleted data": 2, "a CRC error in the data": 2, "weak data": 1,
        "a CRC error in the ID": 1, "no data": 1, "a false size": 1,
    }  # fmt: skip
