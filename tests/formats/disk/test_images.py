import struct
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import outside
from tests.formats.disk import samples
from tests.formats.samples import converted, opened, program_tap, zipped
from zxemu.errors import FormatError, ZxWarning
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import Disk, Oddity, Place, Sector, SectorId, System, Track
from zxemu.formats.disk.trdos_layout import formatted_track
from zxemu.formats.reading import parse
from zxemu.formats.writing import encode

FIRST = Place(0, 0)
TRD = encode(samples.with_files("beta"), "x.trd")
SCL = encode(samples.with_files("beta"), "x.scl")


def data_at(disk, cylinder, side, number):
    sectors = disk.track(Place(cylinder, side)).sectors
    return next(sector.readings[0] for sector in sectors if sector.id.number == number)


def changed(data, offset, new):
    return data[:offset] + new + data[offset + len(new) :]


def test_an_extended_dsk_has_every_oddity():
    disk = opened(samples.odd_dsk())
    assert (disk.system, disk.cylinders, disk.sides) == (System.PLUS_3, 2, 2)
    assert list(disk.tracks) == [(0, 0), (1, 1)]
    assert disk.track(FIRST) == Track(
        (
            ((9, 7, 0xC1, 1), (b"a" * 256,), Oddity.NONE),
            ((0, 0, 2, 1), (b"b" * 256,), Oddity.DELETED),
            ((0, 0, 3, 1), (b"c" * 256, b"d" * 256), Oddity.BAD_DATA_CRC),
            ((0, 0, 4, 1), (b"",), Oddity.BAD_ID_CRC),
            ((0, 0, 5, 1), (b"",), Oddity.NO_DATA),
            ((0, 0, 6, 6), (b"e" * 300,), Oddity.DELETED | Oddity.BAD_DATA_CRC),
        ),
        0x2A,
    )


def test_a_standard_dsk_gives_each_sector_the_same_room():
    sectors = opened(samples.standard_dsk()).track(Place(1, 0)).sectors
    assert [each.readings for each in sectors] == [(b"a" * 512,), (b"b" * 256,), (b"c" * 512,)]


def test_a_cut_off_dsk_keeps_what_is_there_and_marks_the_rest():
    with pytest.warns(ZxWarning, match="1 track, starting at cylinder 1"):
        sectors = opened(samples.standard_dsk()[:-900]).track(Place(1, 0)).sectors
    assert [s.oddities for s in sectors] == [Oddity.NONE, Oddity.BAD_DATA_CRC, Oddity.NO_DATA]


@st.composite
def sectors(draw):
    sector_id = draw(st.builds(SectorId, *[st.integers(0, 255)] * 3, st.integers(0, 2)))
    size = 128 << sector_id.size_code
    whole = st.lists(
        st.binary(min_size=1, max_size=1).map(lambda byte: byte * size), min_size=1, max_size=3
    )
    readings = draw(whole | st.binary(max_size=9).map(lambda data: [data]))
    return Sector(sector_id, tuple(readings), Oddity(draw(st.sampled_from([0, 1, 2, 3, 4, 8]))))


@settings(max_examples=25)
@given(st.lists(sectors(), min_size=1, max_size=5), st.integers(1, 12), st.integers(0, 85))
def test_any_track_survives_a_dsk(some, times, cylinder):
    track = Track(tuple(some * times), 7, 9)
    disk = Disk(System.PLUS_3, 1, 1, {}).with_track(Place(cylinder, 1), track)
    assert converted(disk, "dsk") == disk


@settings(max_examples=8)
@given(st.integers(1, 85), st.integers(0, 1), st.binary(min_size=1, max_size=9))
def test_any_trdos_track_is_at_its_place_in_a_trd(cylinder, side, data):
    place, data = Place(cylinder, side), (data * 4096)[:4096]
    disk = opened(TRD.ljust(86 * 8192, b"\0")).with_track(place, formatted_track(place, data))
    image = encode(disk, "x.trd")
    assert image[(2 * cylinder + side) * 4096 :][:4096] == data
    assert opened(image) == disk


def test_a_short_trd_is_a_whole_disk():
    assert len(TRD) == 655360 and opened(TRD[:0x1300]) == opened(TRD)


def test_a_single_sided_trd_has_its_tracks_in_a_row():
    image = changed(TRD, 0x8E3, b"\x19")[: 40 * 4096]
    disk = opened(image)
    assert (disk.cylinders, disk.sides) == (40, 1)
    assert data_at(disk, 1, 0, 2) == samples.CODE[:256]
    assert encode(disk, "x.trd") == image
    with pytest.warns(ZxWarning, match="39 unformatted tracks"):
        both = converted(disk.with_track(Place(3, 1), formatted_track(Place(3, 1), b"x")), "trd")
    assert data_at(both, 3, 1, 1)[:1] == b"x" and data_at(both, 1, 0, 2) == samples.CODE[:256]


def test_a_trdos_disk_is_known_in_a_dsk():
    assert converted(opened(TRD), "dsk") == opened(TRD)


def test_an_scl_is_a_catalogue_then_files_then_a_sum():
    assert SCL[:9] == b"SINCLAIR\2"
    assert SCL[23:37] == b"CODE    C" + struct.pack("<HHB", 40000, 502, 2)
    assert SCL[37 + 256 :][:502] == samples.CODE
    assert SCL[37 + 768 :] == struct.pack("<I", sum(SCL[:-4]))
    assert opened(SCL) == opened(SCL[:-4]) == opened(TRD)


@pytest.mark.parametrize("name", [None, "insult.scl", "eyeache2.scl"])
def test_scl2trd_makes_the_same_disk(name, tmp_path):
    data = outside.media(f"disks/trdos/{name}").read_bytes() if name else SCL
    (tmp_path / "a.scl").write_bytes(data)
    subprocess.run([outside.program("scl2trd"), "a.scl", "a.trd"], cwd=tmp_path, check=True)
    theirs, ours = (tmp_path / "a.trd").read_bytes(), encode(opened(data), "x.trd")
    assert theirs[:0x8E8] == ours[:0x8E8]  # it goes on to write its own name as the label
    assert theirs[4096:].rstrip(b"\0") == ours[4096:].rstrip(b"\0")


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (changed(samples.odd_dsk(), 49, b"\3"), "x", "3 sides"),
        (changed(samples.odd_dsk(), 256 + 21, b"\x41"), "x", "limit of 64 sectors"),
        (samples.extended_dsk(*[b""] * 86, samples.odd_dsk()[-512:]), "x", "limit of 86 cyl"),
        (samples.standard_dsk()[:300], "x", "none of its tracks"),
        (b"\1" * 300, "x.dsk", "not a .dsk"),
        (TRD + b"\1" * 7 * 8192, "x", "limit of 86 cyl"),
        (b"SINCLAIR\x81", "x", "128 files"),
        (b"SINCLAIR\x0b" + (b"a" * 13 + b"\xff") * 11, "x", "limit of 86 cyl"),
        (SCL[:20], "x", "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_beyond_repair_or_the_limits_is_refused(data, name, cause):
    with pytest.raises(FormatError, match=cause):
        parse(data, name)


@pytest.mark.parametrize(
    ("data", "warning"), [(SCL[:-1] + b"\1", "wrong checksum"), (SCL[:-14], "last 10 bytes")]
)
def test_a_damaged_scl_opens_with_a_warning(data, warning):
    with pytest.warns(ZxWarning, match=warning):
        assert opened(data) == opened(TRD)


@pytest.mark.parametrize("suffix", ["trd", "scl"])
def test_trdos_formats_refuse_what_they_cannot_hold(suffix):
    with pytest.raises(FormatError, match=r"only TR-DOS disks.*\.dsk"):
        encode(blank_disk(System.PLUS_3), f"x.{suffix}")
    first, *others = formatted_track(Place(5, 1), b"").sectors
    for odd in (
        first._replace(oddities=Oddity.DELETED),
        first._replace(readings=first.readings * 2),
        first._replace(id=first.id._replace(cylinder=6)),
        first._replace(id=first.id._replace(number=17)),
    ):
        with pytest.raises(FormatError, match=r"cylinder 5, side 1.*\.dsk"):
            encode(opened(TRD).with_track(Place(5, 1), Track((odd, *others))), f"x.{suffix}")


@pytest.mark.parametrize(
    ("offset", "loss"), [(0x8F5, "label"), (90000, "in no file"), (31, "where the files are")]
)
def test_an_scl_says_what_it_loses(offset, loss):
    with pytest.warns(ZxWarning, match=loss):
        encode(opened(changed(TRD, offset, b"A")), "x.scl")


def test_a_dsk_neither_invents_nor_drops_a_weak_sector():
    def holding(*readings):
        return Disk(System.PLUS_3, 1, 1, {FIRST: Track((Sector(SectorId(0, 0, 1, 0), readings),))})

    with pytest.warns(ZxWarning, match="beyond the end"):
        assert converted(holding(bytes(256)), "dsk") == holding(bytes(128))
    with pytest.raises(FormatError, match="weak"):
        encode(holding(b"a", b"b"), "x.dsk")


@pytest.mark.parametrize(
    ("names", "taken"),
    [
        (["a.scl", "b.tap"], "b.tap"),
        (["a.scl", "b.bas"], "b.bas"),
        (["a.scl", "nameless tape"], "nameless tape"),
        (["a.mgt", "a.scr", "b side B.scl", "b side A.scl"], "b side A.scl"),
    ],
)
def test_a_disk_is_taken_from_a_zip_that_has_no_other_program(names, taken):
    data = {"scl": SCL, "bas": b"10 CLS", "scr": bytes(6912)}
    members = {name: data.get(name[-3:], program_tap()) for name in names}
    found = parse(zipped(members), "x.zip")
    assert found.name == taken
    assert ("b side B.scl" in found.notes[0]) == (len(names) > 2)
