import subprocess
import sys
import zipfile
import zlib

import pytest
from click.testing import CliRunner

from tests.outside import REPOSITORY, media
from zxemu.cli import main
from zxemu.errors import FormatError, MissingRom, ZxWarning
from zxemu.media import load_roms, roms
from zxemu.media.catalogue import ROMS
from zxemu.models import MODELS


def zxemu(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    ("model", "crcs"),  # the CRC-32s by which MAME knows these ROMs
    [
        ("16k", [0xDDEE531F]),
        ("48k", [0xDDEE531F]),
        ("128k", [0xE76799D2, 0xB96A36BE]),
        ("plus2", [0x5D2E8C66, 0x98B1320B]),
    ],
)
def test_sinclair_roms_need_no_download(model, crcs):
    image = load_roms(MODELS[model])
    assert [zlib.crc32(image[at : at + 0x4000]) for at in range(0, len(image), 0x4000)] == crcs


def test_finding_a_rom_imports_nothing_heavy():
    script = (
        "import sys, zxemu.media as m, zxemu.models as n; m.load_roms(n.MODELS['48k']);"
        "print(*{'skoolkit', 'pooch', 'rich', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=REPOSITORY).strip() == b""


@pytest.mark.parametrize("name", [name for name, pinned in ROMS.items() if pinned.source])
def test_catalogue_pins_the_real_file(name):
    assert ROMS[name].matches(media(ROMS[name].media_name).read_bytes())


def test_every_model_has_its_roms_in_the_catalogue():
    assert {name for model in MODELS.values() for name in model.roms} == set(ROMS)


@pytest.mark.parametrize("folder", ["roms", "checkout/roms", "media/roms", "system"])
def test_each_usual_folder_is_searched_by_content(folder, images, tmp_path):
    put(tmp_path / folder / "ANY NAME.BIN", images["zx81"])
    assert load_roms(MODELS["zx81"]) == images["zx81"]


def test_a_given_folder_is_searched_and_the_roms_are_put_in_order(images, tmp_path):
    put(tmp_path / "mine" / "joined", images["ts2068-exrom"] + images["ts2068-home"])
    expected = images["ts2068-home"] + images["ts2068-exrom"]
    assert load_roms(MODELS["ts2068"], tmp_path / "mine") == expected


@pytest.mark.parametrize(
    ("model", "size_k"), [("48k", 16), ("plus3", 64), ("ts2068", 24), ("zx80", 4), ("zx80", 8)]
)
def test_own_firmware_is_taken_as_it_is(model, size_k, tmp_path):
    image = bytes(range(256)) * 4 * size_k
    assert load_roms(MODELS[model], image) == image
    assert load_roms(MODELS[model], put(tmp_path / "own.rom", image)) == image


@pytest.mark.parametrize(("model", "size"), [("48k", 0), ("128k", 16384), ("zx81", 4096)])
def test_firmware_of_the_wrong_size_is_refused(model, size, tmp_path):
    with pytest.raises(FormatError, match=rf"own\.rom: is {size} bytes long"):
        load_roms(MODELS[model], put(tmp_path / "own.rom", bytes(size)))
    with pytest.raises(FormatError, match=f"is {size} bytes long"):
        load_roms(MODELS[model], bytes(size))


def test_a_rom_file_that_is_absent_is_named():
    with pytest.raises(FormatError, match=r"absent\.rom"):
        load_roms(MODELS["48k"], "absent.rom")


def test_a_missing_rom_lists_the_places_and_the_cure(tmp_path):
    put(tmp_path / "mine" / "zx80.rom", bytes(4096))
    with pytest.raises(MissingRom) as raised:
        load_roms(MODELS["zx80"], tmp_path / "mine")
    for expected in (
        f"{tmp_path / 'mine'} (its zx80.rom has the wrong SHA-256)",
        str(tmp_path / "roms"),
        str(tmp_path / "media" / "roms"),
        str(tmp_path / "system"),
        "ZXEMU_OFFLINE",
        "zxemu roms fetch zx80",
        "zxemu roms import",
    ):
        assert expected in str(raised.value)


def test_without_skoolkit_the_cure_is_to_install_it(monkeypatch):
    monkeypatch.setattr(roms, "skoolkit_rom_folder", lambda: None)
    with pytest.raises(MissingRom, match=r"pip install .*skoolkit"):
        load_roms(MODELS["48k"])


def test_a_rom_is_downloaded_once_with_its_terms(images, mirror, capsys):
    mirror.files["roms/zx80.rom"] = images["zx80"]
    assert load_roms(MODELS["zx80"]) == load_roms(MODELS["zx80"]) == images["zx80"]
    assert mirror.requests == ["roms/zx80.rom"]
    output = capsys.readouterr()
    assert "Nine Tiles" in output.err
    assert output.out == ""


def test_a_mirror_may_be_laid_out_like_github(images, mirror):
    mirror.files[ROMS["tc2048"].source] = images["tc2048"]
    assert load_roms(MODELS["tc2048"]) == images["tc2048"]


def test_offline_asks_nothing_of_the_mirror(images, mirror, monkeypatch):
    mirror.files["roms/zx80.rom"] = images["zx80"]
    monkeypatch.setenv("ZXEMU_OFFLINE", "1")
    with pytest.raises(MissingRom):
        load_roms(MODELS["zx80"])
    assert mirror.requests == []


@pytest.mark.parametrize(
    ("size", "cause"),
    [(None, "404"), (4096, "wrong SHA-256"), (10, "wrong SHA-256"), (5000, "more than")],
)
def test_a_bad_download_is_explained_and_not_kept(size, cause, mirror, media_folder):
    if size:
        mirror.files["roms/zx80.rom"] = bytes(size)
    with pytest.raises(MissingRom, match=cause):
        load_roms(MODELS["zx80"])
    assert not media_folder.exists()


def test_a_mirror_that_is_no_address_is_explained(mirror, monkeypatch):
    monkeypatch.setenv("ZXEMU_MIRROR", "no address")
    with pytest.raises(MissingRom, match="not an http"):
        load_roms(MODELS["zx80"])


def test_a_wrong_file_in_the_media_folder_is_replaced_but_not_lost(images, mirror, media_folder):
    mirror.files["roms/zx80.rom"] = images["zx80"]
    path = put(media_folder / "roms" / "zx80.rom", b"mine")
    with pytest.warns(ZxWarning, match="old1"):
        load_roms(MODELS["zx80"])
    assert path.read_bytes() == images["zx80"]
    assert path.with_name("zx80.rom.old1").read_bytes() == b"mine"


def test_a_download_is_used_even_if_it_cannot_be_kept(images, mirror, media_folder):
    mirror.files["roms/zx80.rom"] = images["zx80"]
    put(media_folder, b"a file where the folder should be")
    with pytest.warns(ZxWarning, match="ZXEMU_MEDIA"):
        assert load_roms(MODELS["zx80"]) == images["zx80"]


def test_fetch_gets_what_it_can_and_names_the_rest(images, mirror, media_folder):
    mirror.files["roms/zx81.edition3.rom"] = images["zx81"]
    result = zxemu("roms", "fetch", "zx80", "TS1000", "48")
    assert result.exit_code == 3
    assert "Still missing: zx80." in result.stderr
    assert (media_folder / "roms" / "zx81.edition3.rom").read_bytes() == images["zx81"]
    assert zxemu("roms", "fetch", "zx81").exit_code == 0


def test_import_finds_roms_in_subfolders_zips_and_joined_images(images, tmp_path):
    joined = b"".join(images[name] for name in MODELS["plus3"].roms)
    put(tmp_path / "old" / "deep" / "a.bin", images["zx80"])
    put(tmp_path / "old" / "broken.zip", b"PK not really")
    with zipfile.ZipFile(tmp_path / "old" / "set.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("machines/p3.rom", joined)
    result = zxemu("roms", "import", tmp_path / "old")
    assert result.exit_code == 0
    assert "broken.zip" in result.stderr
    assert load_roms(MODELS["plus3"]) == joined
    assert load_roms(MODELS["zx80"]) == images["zx80"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [("x.rom", None, "cannot be read"), ("x.zip", b"PK", "zip"), ("x.rom", b"", "holds none")],
)
def test_import_explains_a_useless_path(name, data, cause, tmp_path):
    if data is not None:
        put(tmp_path / name, data)
    result = zxemu("roms", "import", name)
    assert result.exit_code == 2
    assert name in result.stderr
    assert cause in result.stderr


def test_the_list_says_where_each_rom_is():
    rows = {line.split()[0]: line for line in zxemu("roms").stdout.splitlines() if line}
    assert "skoolkit" in rows["48"]
    assert rows["zx80"].endswith("missing")
