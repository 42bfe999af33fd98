"""Our FAT16 against mtools and dosfstools, and against what a guest may do to it."""

import os
import random
import subprocess
from contextlib import suppress

import pytest

from tests.outside import program
from zxemu.errors import FormatError, UsageError
from zxemu.formats.card.building import build_card
from zxemu.formats.card.image import CardImage, Extent
from zxemu.formats.card.names import long_name, short_names
from zxemu.formats.card.reading import Volume

PARTITION = 1 << 20
FILES = {
    "README.TXT": b"short",
    "lower.txt": b"case",
    "empty": b"",
    "Exactly 13.ch": b"one whole entry",
    "games/A game with a long name.nex": random.Random(1).randbytes(4096 * 3),
    "games/deep/er/Åland ß.bas": random.Random(2).randbytes(4097),
    "games/LONGNA~1.TAP": b"it has the first short name already",
    f"games/{'n' * 251}.tap": b"longest",
    **{f"long name {n}.tap": bytes([n]) for n in range(200)},
}


def tool(name, *arguments):
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    subprocess.run([program(name), *arguments], check=True, env=environment, timeout=60)


def write_partition(image, file):
    with file.open("wb") as stream:
        for first_sector, data in image.extents[1:]:
            stream.seek(first_sector * 512 - PARTITION)
            stream.write(data)
        stream.truncate(image.sector_count * 512 - PARTITION)
    return file


def files_on(image):
    return {path: data for path, data in Volume(image).files().items() if data is not None}


def test_other_tools_find_a_sound_volume_with_the_same_files(tmp_path):
    file, out = write_partition(build_card(FILES), tmp_path / "p.img"), tmp_path / "out"
    tool("fsck.fat", "-n", file)
    out.mkdir()
    tool("mcopy", "-s", "-i", file, "::", out)
    found = {p.relative_to(out).as_posix(): p.read_bytes() for p in out.rglob("*") if p.is_file()}
    assert found == FILES


@pytest.mark.parametrize(("file_mib", "card_mib"), [(0, 64), (47, 64), (50, 80), (239, 256)])
def test_the_card_grows_to_leave_16_mib_free(file_mib, card_mib, tmp_path):
    image = build_card({"big": bytes(file_mib << 20)})
    assert image.sector_count == card_mib << 11
    image.extents = image.extents[:5]  # the zeros need not be written
    tool("fsck.fat", "-n", write_partition(image, tmp_path / "p.img"))


def test_too_much_is_refused():
    with pytest.raises(UsageError, match="do not fit on a card of 256 MiB"):
        build_card({"big": bytes(240 << 20)})


def test_a_volume_that_other_tools_made_is_read(tmp_path):
    """The second file is deleted, so that the last lies in two pieces."""
    file, names = tmp_path / "p.img", ["Mixed Case name.bin", "gone too.bin", "low.z", "Åsa.tap"]
    wanted = {name: random.Random(name).randbytes(3000 + 3000 * n) for n, name in enumerate(names)}
    tool("mkfs.fat", "-F16", "-s2", "-n", "LABEL", "-C", file, "8192")
    tool("mmd", "-i", file, "::a folder")
    for name, data in wanted.items():
        (tmp_path / name).write_bytes(data)
        tool("mcopy", "-i", file, tmp_path / name, "::a folder/")
        if name == "low.z":
            tool("mdel", "-i", file, "::a folder/gone too.bin")
    image = CardImage(2048 + 16384, [build_card().extents[0], Extent(2048, file.read_bytes())])
    del wanted["gone too.bin"]
    assert files_on(image) == {f"a folder/{name}": data for name, data in wanted.items()}


def test_the_order_of_the_files_makes_no_difference():
    assert build_card(FILES).extents == build_card(dict(reversed(FILES.items()))).extents
    assert files_on(build_card(FILES)) == FILES


def test_a_later_layer_replaces_files_and_joins_folders():
    image = build_card({"a/x": b"1", "a/y": b"2", "b": b"3"}, {"A/X": b"4", "b/c": b"5"})
    assert files_on(image) == {"a/X": b"4", "a/y": b"2", "b/c": b"5"}


def test_short_names_follow_microsofts_rules():
    names = ["The quick brown.fox", "The quick red.fox", "a+b.tar.gz", ".rc", "ok.c"]
    expected = [b"THEQUI~1FOX", b"THEQUI~2FOX", b"A_BTAR~1GZ ", b"RC~1       ", b"OK      C  "]
    assert short_names(names) == dict(zip(names, expected, strict=True))


@pytest.mark.parametrize(
    ("name", "allowed"),
    [("..", "_"), (". .", "_"), ("../a", ".._a"), ("C:\\a", "C__a"), ("a\0\udcff?. ", "a___")],
)
def test_odd_names_are_made_harmless(name, allowed):
    assert long_name(name) == allowed


def patch(image, offset, data):
    sector, start = divmod(offset, 512)
    old = image.sector(sector)
    image.written[sector] = (old[:start] + data + old[start + len(data) :])[:512]


def test_loops_are_reported_as_damage():
    image = build_card({"D/FILE": bytes(9000), "D/SUB/X": b"x"})
    _, _, table, _, _, folder, *_ = (extent.first_sector * 512 for extent in image.extents)
    patch(image, table + 2 * 4, b"\3\0")  # FILE's second cluster leads to its first
    patch(image, folder + 3 * 32 + 26, b"\2\0")  # SUB is D itself
    assert Volume(image).damaged == ["D/FILE", "D/SUB"]


def test_a_corrupted_volume_is_read_in_part_or_refused():
    made, outcomes = build_card(dict(list(FILES.items())[:12])), set()
    structures = [extent for extent in made.extents if len(extent.data) % 2 == 0]
    for seed in range(300):
        chance, image = random.Random(seed), made.copy()
        for _ in range(chance.randrange(1, 12)):
            first_sector, data = chance.choice(structures)
            place = chance.randrange(min(len(data), chance.choice([40, 1000])))
            junk = chance.choice([chance.randbytes(3), b"\2\0", b"\0", b".\0.\0/\0", b"\xff" * 4])
            patch(image, first_sector * 512 + place, junk)
        outcome = "refused"
        with suppress(FormatError):
            volume = Volume(image)
            files = volume.files()
            assert all(long_name(name) == name for path in files for name in path.split("/"))
            assert sum(len(data or b"") for data in files.values()) <= 64 << 20
            outcome = "damaged" if volume.damaged else "whole"
        outcomes.add(outcome)
    assert outcomes == {"refused", "damaged", "whole"}
