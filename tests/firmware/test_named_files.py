"""A ZX81's LOAD "NAME"."""

import pytest

import zxemu
from tests.formats.test_members import zipped


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "game").mkdir()
    for file in (folder / "first.p", folder / "Second.P", tmp_path / "outer.p"):
        zx = zxemu.Machine("zx81")
        zx.basic.enter(f"10 REM {file.stem.upper()}")
        zx.save(file)
    return folder


def started(file, **options):
    zx = zxemu.open(file, "zx81", **options)
    zx.run(seconds=1)
    zx.basic.wait_for_prompt()
    return zx


@pytest.mark.parametrize("fast_load", [True, False])
@pytest.mark.parametrize("is_zipped", [True, False])
def test_the_file_is_found_in_any_case_and_by_a_fork(folder, fast_load, is_zipped):
    first = folder / "first.p"
    if is_zipped:
        members = {file.name: file.read_bytes() for file in folder.iterdir()}
        first = zipped(folder.parent / "game.zip", members)
    zx = started(first, fast_load=fast_load).fork()
    for name in ("SECOND", "FIRST.P"):
        zx.basic.execute(f'LOAD "{name}"')
        assert name.removesuffix(".P") in zx.basic.listing()


@pytest.mark.parametrize("name", ["../OUTER", "../OUTER.P", "LINK", "OUTER", "/", ".."])
def test_a_name_stays_in_the_folder(folder, name):
    (folder / "link.p").symlink_to(folder.parent / "outer.p")
    zx = started(folder / "first.p")
    with pytest.raises(zxemu.Timeout):
        zx.basic.execute(f'LOAD "{name}"', timeout=2)
    assert zx.tape.file.name == "first.p"
