"""Writing host files: protection, rivals, and writers that are killed."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from zxemu.errors import ZxError
from zxemu.files import write_file, write_new_file
from zxemu.locks import taking_turns
from zxemu.player.session.save_folder import SaveFolder

STALLED_WRITER = """
import os, sys
from zxemu.files import write_file
os.fsync = lambda _: (print(flush=True), input())
write_file(sys.argv[1], b"slow")
"""


def test_a_write_protected_file_stays(tmp_path):
    write_file(file := tmp_path / "a.tap", b"mine")
    file.chmod(0o444)
    with pytest.raises(ZxError, match="write-protected"):
        write_file(file, b"other")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"mine"]


@pytest.mark.skipif(os.name != "posix", reason="Windows goes by age alone")
@pytest.mark.parametrize("is_killed", [True, False])
def test_only_a_dead_writers_part_is_cleared_away(tmp_path, is_killed):
    command = [sys.executable, "-c", STALLED_WRITER, tmp_path / "a"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert len(list(tmp_path.glob(".a.*.part"))) == 1
        if is_killed:
            writer.kill()
            writer.wait()
        write_file(tmp_path / "b", b"")
        writer.communicate(None if is_killed else b"\n")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a", "b"][is_killed:]


def test_old_parts_go_but_other_programs_stay(tmp_path):
    others = [".b.0123abcd.part", "film.part"]
    for name in [".a.0123abcd.part", ".b.0123abcd.zxemu.part", *others]:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    write_file(tmp_path / "a", b"")
    assert {file.name for file in tmp_path.iterdir()} == {"a", *others}


def test_a_new_name_is_taken_before_it_is_written(tmp_path):
    def write_after_a_rival(file):
        SaveFolder(str(tmp_path)).rescue("game", ".tap", lambda f: write_file(f, b"rival"))
        write_file(file, b"first")

    SaveFolder(str(tmp_path)).rescue("game", ".tap", write_after_a_rival)
    assert {file.read_bytes() for file in tmp_path.iterdir()} == {b"first", b"rival"}


def test_a_new_name_is_given_back_if_writing_fails(tmp_path):
    with pytest.raises(ZeroDivisionError):
        write_new_file([tmp_path / "a"], lambda _file: 1 / 0)
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_though_a_reader_has_it_open_for_a_moment(tmp_path, monkeypatch):
    write_file(file := tmp_path / "a", b"old")
    with file.open("rb") as reader:
        monkeypatch.setattr("time.sleep", lambda _: reader.close())
        write_file(file, b"new")
    assert file.read_bytes() == b"new"


def test_taking_turns_loses_no_change_and_leaves_no_lock(tmp_path):
    write_file(file := tmp_path / "count", b"")

    def add_one(_):
        with taking_turns(file):
            write_file(file, file.read_bytes() + b"1")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(60)))
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"1" * 60]
