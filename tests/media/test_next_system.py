"""The files for the Next's card, with noise standing in for them."""

import zipfile

import pytest

from tests.blank import blank
from tests.media.conftest import stand_in
from tests.media.test_roms import put
from tests.media.test_roms import zxemu as command
from tests.outside import media
from zxemu import Machine, MissingRom
from zxemu import open as open_file
from zxemu.machine.machine import board_of
from zxemu.media import next_system
from zxemu.media.catalogue import NEXT_TERMS, ROMS, TBBLUE
from zxemu.media.next_catalogue import SYSTEM_FILES
from zxemu.models import MODELS

PATHS = ("dot/$", "dot/extra/LS", "machines/next/enAltZX.rom", "sys/env.cfg")


@pytest.fixture
def system(images, monkeypatch):
    """By their paths on the card, with the ROMs."""
    files = {f"machines/next/{ROMS[n].media_name[5:]}": images[n] for n in MODELS["next"].roms}
    for path, pinned in list(SYSTEM_FILES.items()):
        monkeypatch.delitem(SYSTEM_FILES, path)
        if path in PATHS:
            files[path], entry = stand_in(pinned)
            monkeypatch.setitem(SYSTEM_FILES, path, entry)
    return files


def assert_is_on_card(zx, system):
    assert {path: zx.card.read(path) for path in zx.card.files()} == {p: system[p] for p in PATHS}


def test_the_catalogue_pins_the_real_files():
    assert all(each.matches(media(each.media_name).read_bytes()) for each in SYSTEM_FILES.values())


def test_a_first_launch_downloads_them_and_shows_their_terms(system, mirror, media_folder, capfd):
    mirror.files = {f"{TBBLUE}/{path}": data for path, data in system.items()}
    assert_is_on_card(Machine("next"), system)
    assert f"4 of the files for the Next's card. {NEXT_TERMS}" in capfd.readouterr().err
    assert (media_folder / "next/sd/dot/$").read_bytes() == system["dot/$"]


def test_fetch_refuses_a_wrong_file_and_later_gets_only_what_is_left(system, mirror):
    mirror.files = {f"{TBBLUE}/{path}": data for path, data in system.items()}
    mirror.files[f"{TBBLUE}/sys/env.cfg"] = b"wrong"
    result = command("roms", "fetch", "next")
    assert result.exit_code == 3
    assert "wrong SHA-256" in result.stderr
    assert "missing 1 of its 4 files" in command("roms").stdout
    mirror.files, mirror.requests = {"next/sd/sys/env.cfg": system["sys/env.cfg"]}, []
    assert command("roms", "fetch", "next").exit_code == 0
    assert mirror.requests == ["next/sd/sys/env.cfg"]
    assert "next-system: already in" in command("roms", "fetch", "next").stdout


def test_they_are_imported_whatever_they_are_called(system, tmp_path):
    with zipfile.ZipFile(tmp_path / "distribution.zip", "w") as archive:
        for number, data in enumerate(system.values()):
            archive.writestr(f"any/{number}", data)
    assert "next-system: 4 of its 4 files" in command("roms", "import", "distribution.zip").stdout
    assert_is_on_card(Machine("next"), system)


def test_a_copy_of_a_real_card_serves_as_the_rom_folder(system, tmp_path):
    for path, data in system.items():
        put(tmp_path / "mine" / path, data)
    zx = Machine("next", rom=tmp_path / "mine")
    assert_is_on_card(zx, system)
    zx.save("x.zxstate")
    assert_is_on_card(open_file("x.zxstate", rom=tmp_path / "mine"), system)


def test_a_state_only_names_them(system, tmp_path):
    for number, data in enumerate(system.values()):
        put(tmp_path / "roms" / str(number), data)
    section = board_of(Machine("next")).devices["next-card"].save()
    assert all(pinned.sha256 in str(section) for pinned in SYSTEM_FILES.values())
    assert len(str(section)) < len(system["machines/next/enAltZX.rom"])


def test_without_them_the_message_says_what_to_do(system, media_folder):
    for path in system.keys() - PATHS:
        put(media_folder / "roms" / path, system[path])
    with pytest.raises(MissingRom) as raised:
        Machine("next")
    for expected in ("dot/$ and 3 more", "ZXEMU_OFFLINE", "roms fetch next", "roms import PATH"):
        assert expected in str(raised.value)


def test_the_users_own_rom_needs_none(system):
    assert next_system.find_system_files().missing == list(PATHS)
    assert blank("next").card.files() == []
