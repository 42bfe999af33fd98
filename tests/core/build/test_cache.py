"""The cache of compiled code. A stand-in for the compiler keeps most of these quick."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import zxemu
from zxemu.core.build import cache, native, parts, sources


@pytest.fixture
def compiles(monkeypatch, tmp_path):
    calls = []

    def compile_slowly(part, is_baseline, report):
        calls.append(part)
        time.sleep(0.05)
        return b"baseline code" if is_baseline else b"object code"

    monkeypatch.setattr(parts, "_compile", compile_slowly)
    monkeypatch.setattr(cache, "_PRECOMPILED", tmp_path / "wheel")
    monkeypatch.setenv("ZXEMU_CACHE", str(tmp_path / "new" / "folder"))
    return calls


def code():
    return b"".join(parts.object_code("spectrum", watched=True))


def move_to_another_cpu(monkeypatch):
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")


def really_compile(family):
    return parts._compile(parts.Part(family, "plain"), False, lambda fraction: None)


def test_the_first_use_says_so_and_later_ones_are_silent(compiles, capsys):
    assert code() == b"object code"
    assert "compiling the Spectrum debugging core" in capsys.readouterr().err
    assert code() == b"object code"
    assert (len(compiles), capsys.readouterr().err) == (1, "")


def test_another_host_compiles_again(compiles, monkeypatch):
    code()
    move_to_another_cpu(monkeypatch)
    code()
    assert len(compiles) == 2


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("z80/alu.py", {"plain", "devices"}),
        ("build/dispatch.py", {"plain", "devices"}),
        ("chips/keyboard.py", {"plain", "devices"}),
        ("chips/mouse.py", {"devices"}),
        ("systems/spectrum/video.py", {"devices"}),
        ("systems/zx8x/bus.py", set()),
    ],
)
def test_an_edit_compiles_the_parts_that_use_it(compiles, monkeypatch, tmp_path, edited, expected):
    monkeypatch.setattr(sources, "CORE", shutil.copytree(sources.CORE, tmp_path / "core"))
    parts.object_code("spectrum", watched=False)
    compiles.clear()
    with (tmp_path / "core" / edited).open("a") as file:
        file.write("# changed")
    parts.object_code("spectrum", watched=False)
    assert {part.build for part in compiles} == expected


def test_the_compiler_refuses_a_module_that_the_hash_would_miss():
    sources.check_are_sources("spectrum", "plain", ["zxemu.core.z80", "zxemu.core.z80.alu"])
    with pytest.raises(ImportError, match="mouse"):
        sources.check_are_sources("spectrum", "plain", ["zxemu.core.chips.mouse"])


def test_baseline_code_serves_every_library_on_another_cpu(compiles, monkeypatch):
    parts.compile_ahead(is_baseline=True)
    compiles.clear()
    move_to_another_cpu(monkeypatch)
    for family in ("bare", "spectrum", "zx8x"):
        for watched in (False, True):
            assert set(parts.object_code(family, watched)) == {b"baseline code"}
    assert compiles == []


def test_a_wheel_serves_until_there_is_code_for_this_cpu(compiles, tmp_path):
    parts.compile_ahead(is_baseline=True)
    cache.cache_folder().rename(tmp_path / "wheel")
    compiles.clear()
    parts.compile_ahead(is_baseline=True)
    assert (code(), compiles) == (b"baseline code", [])
    parts.compile_ahead(is_baseline=False)
    assert code() == b"object code"


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], bytes.swapcase])
def test_a_damaged_file_is_replaced(compiles, tmp_path, damage):
    code()
    (file,) = tmp_path.rglob("*.bin")
    file.write_bytes(damage(file.read_bytes()))
    assert [code(), code(), len(compiles)] == [b"object code", b"object code", 2]


def test_a_folder_that_cannot_be_written_only_costs_time(compiles, tmp_path, capsys):
    (tmp_path / "new").touch()
    assert code() == b"object code"
    assert "Set ZXEMU_CACHE" in capsys.readouterr().err


def test_first_launches_at_once_compile_once(compiles):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: code(), range(4))) == {b"object code"}
    assert len(compiles) == 1


def test_a_failed_compile_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("ZXEMU_CACHE", str(tmp_path))
    with pytest.raises(zxemu.ZxError, match="did not compile"):
        really_compile("absent")


def test_a_cached_launch_does_not_import_numba():
    zxemu.Machine()
    script = "import sys, zxemu; zxemu.Machine().run(frames=1); print('numba' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (result.stdout.strip(), result.stderr) == (b"False", b"")


def test_what_the_compiler_prints_is_not_taken_for_code(monkeypatch, tmp_path):
    (tmp_path / "zxemu" / "core" / "build").mkdir(parents=True)
    (tmp_path / "zxemu" / "__init__.py").write_text("print('a greeting')")
    compiler = tmp_path / "zxemu" / "core" / "build" / "compiler.py"
    compiler.write_text("import sys, pathlib; pathlib.Path(sys.argv[3]).write_bytes(b'code')")
    monkeypatch.syspath_prepend(tmp_path)
    assert really_compile("spectrum") == b"code"
    compiler.write_text("")
    with pytest.raises(zxemu.ZxError, match="made no code"):
        really_compile("spectrum")


def test_an_absent_entry_is_not_called():
    with pytest.raises(zxemu.ZxError, match="no entry 'absent'"):
        native.library("spectrum").call("absent")


def test_a_tilde_is_the_home_folder(compiles, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("ZXEMU_CACHE", "~/code")
    code()
    assert [file.parent for file in tmp_path.rglob("*.bin")] == [tmp_path / "home" / "code"]
