"""Naming a zip file's members, and a TZX's own menu."""

import zipfile

import pytest

import zxemu
from tests.basic.helpers import zxemu as command
from zxemu.formats.members import loadable_members


def zipped(file, members):
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file


@pytest.fixture
def sides(tmp_path):
    members = {"notes.doc": b"\0\1"}
    for side in "BA":
        zx = zxemu.Machine()
        zx.basic.enter(f"10 REM side {side}")
        zx.save(tmp_path / "made.tap")
        members[f"/game/Side {side}.tap"] = (tmp_path / "made.tap").read_bytes()
    return zipped(tmp_path / "game.zip", members)


def test_members_are_listed_best_first(sides):
    expected = [sides / "game/Side A.tap", sides / "game/Side B.tap"]
    assert loadable_members(sides) == loadable_members(expected[1]) == expected
    assert loadable_members(sides.with_name("made.tap")) == []


def test_a_member_works_wherever_a_file_does(sides):
    member = sides / "game/side b.tap"
    zx = zxemu.open(member)
    zx.basic.wait_for_report()
    assert "side B" in zx.basic.listing()
    zx.tape.insert(sides / "game/Side A.tap")
    assert zx.tape.file.name == "Side A.tap"
    assert "side B" in command("list", str(member)).stdout
    assert command("info", str(member)).exit_code == 0
    assert command("run", "--headless", str(member)).exit_code == 0


def test_a_missing_member_is_told_what_there_is(sides):
    with pytest.raises(zxemu.FormatError, match=r"has no C\.tap in it\. It holds .*Side B"):
        zxemu.open(sides / "C.tap")


def test_a_select_block_counts_from_itself(tmp_path):
    entries = b"\x04" + b"\x02\x00\x03Two" + b"\xff\xff\x03One" + b"\x09\x00\x03Off" + b"\x01"
    data = b"\x10\x00\x00\x02\x00\xff\xff"
    select = b"\x28" + len(entries).to_bytes(2, "little") + entries
    (tmp_path / "a.tzx").write_bytes(b"ZXTape!\x1a\x01\x14" + data + select + data + data)
    zx = zxemu.Machine()
    assert zx.tape.menu == []
    zx.tape.insert(tmp_path / "a.tzx")
    assert zx.tape.menu == [("Two", 3), ("One", 0)]
