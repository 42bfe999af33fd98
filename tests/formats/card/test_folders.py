import os
import sys

import pytest

from zxemu.errors import FormatError, ZxError, ZxWarning
from zxemu.formats.card.folder import Limits, read_folder
from zxemu.formats.card.saving import save_files

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs links, pipes and odd names")


def make(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def test_a_folder_is_taken_but_for_hidden_files(tmp_path):
    make(tmp_path, {"a": b"1", "sub/b": b"", ".git/config": b"2", ".env": b"3"})
    assert read_folder(tmp_path, "/to/") == {"to/a": b"1", "to/sub": None, "to/sub/b": b""}
    with pytest.raises(FormatError, match="is not a folder"):
        read_folder(tmp_path / "a")


@pytest.mark.parametrize(
    ("limits", "taken", "lack"),
    [
        (Limits(100, 9), ["small", "middle", "sub", "sub/tiny"], "lacks big, since"),
        (Limits(999, 2), ["small", "middle"], "lacks big and 1 more, since"),
    ],
)
def test_the_nearest_and_smallest_come_first(limits, taken, lack, tmp_path):
    make(tmp_path, {"big": bytes(90), "middle": bytes(50), "small": bytes(9), "sub/tiny": b"1"})
    with pytest.warns(ZxWarning, match=lack):
        assert list(read_folder(tmp_path, limits=limits)) == taken


@on_linux
def test_links_and_pipes_bring_in_nothing_from_outside(tmp_path):
    make(tmp_path, {"in/own": b"own", "inner/private": b"private"})
    links = {"file": "../inner/private", "up": "..", "loop": "loop", "here": ".", "good": "own"}
    for name, target in links.items():
        (tmp_path / "in" / name).symlink_to(target)
    os.mkfifo(tmp_path / "in" / "pipe")
    with pytest.warns(ZxWarning) as warned:
        assert read_folder(tmp_path / "in") == {"good": b"own", "own": b"own"}
    assert any("links are followed only" in str(each.message) for each in warned)


@on_linux
def test_names_that_fat_lacks(tmp_path):
    make(tmp_path, {"A": b"1", "a": b"2", "b\\..\\c?": b"3", "d\udcff": b"4"})
    with pytest.warns(ZxWarning, match="lacks a, since FAT cannot tell"):
        assert read_folder(tmp_path) == {"A": b"1", "b_.._c_": b"3", "d_": b"4"}


def test_saved_files_stay_in_their_folder_and_are_not_special(tmp_path):
    paths = {"../up": "_/up", "/root": "root", "C:\\x": "C__x", "nul.txt": "_nul.txt"}
    paths |= {".git/hooks/x": "_.git/hooks/x", "console": "console"}
    saved = save_files({path: path.encode() for path in paths}, tmp_path / "out")
    assert saved == [tmp_path / "out" / name for name in paths.values()]
    assert [file.read_text() for file in saved] == list(paths)


@on_linux
def test_saving_follows_no_link_out_and_a_failure_costs_no_other_file(tmp_path):
    make(tmp_path, {"out/plain": b"", "other/kept": b"kept"})
    (tmp_path / "out" / "folder").symlink_to("../other")
    (tmp_path / "out" / "file").symlink_to("../other/kept")
    os.mkfifo(tmp_path / "out" / "pipe")
    paths = ["folder/new/x", "file", "pipe", "plain/x", "é" * 200, "good"]
    with pytest.raises(ZxError) as raised:
        save_files(dict.fromkeys(paths, b"guest"), tmp_path / "out")
    assert len(str(raised.value).splitlines()) == 5
    assert [file.read_bytes() for file in (tmp_path / "other").iterdir()] == [b"kept"]
    assert (tmp_path / "out" / "good").read_bytes() == b"guest"
