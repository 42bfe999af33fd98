"""When a ROM is translated, and what becomes of the process that does it."""

import subprocess
import sys

import pytest

import zxemu
from tests.assembling import assemble
from zxemu.core.build import cache
from zxemu.core.translation import supply
from zxemu.machine.machine import board_of

LOOP = assemble("loop: INC HL | JP {loop}", 0)


def looping(tag, **options):
    return zxemu.Machine(rom=(LOOP + tag).ljust(0x4000, b"\0"), **options)


@pytest.fixture
def started(monkeypatch):
    roms = []
    monkeypatch.delenv("ZXEMU_TRANSLATE", raising=False)
    monkeypatch.setattr(supply, "_roms", {})
    monkeypatch.setattr(supply, "_start_translator", lambda rom, is_unhurried: roms.append(rom))
    return roms


def test_only_a_long_run_starts_a_translation_and_only_once(started):
    zx = looping(b"long")
    zx.run(frames=50_000)
    assert started == []
    zx.fork().run(frames=5000)
    assert started == [board_of(zx).rom]


def test_it_can_be_switched_off(started, monkeypatch):
    looping(b"off", translate=False).run(frames=52_000)
    monkeypatch.setenv("ZXEMU_TRANSLATE", "0")
    looping(b"off").run(frames=52_000)
    assert (started, supply._roms) == ([], {})


def test_a_cached_translation_is_taken_up_unasked_but_not_by_a_short_run(monkeypatch):
    monkeypatch.setattr(supply, "_roms", {})
    zx = looping(b"cached", translate=True)
    supply.translate_ahead(board_of(zx).rom)
    zx.run(frames=900)
    assert not board_of(zx).z.translations.any()
    zx.run(frames=200)
    assert board_of(zx).z.translations[0]
    assert zx.cpu.hl == zx.tstates // 16 & 0xFFFF


def test_a_baseline_translation_is_loaded_if_this_cpu_has_none(monkeypatch, tmp_path):
    monkeypatch.setenv("ZXEMU_CACHE", str(tmp_path))
    monkeypatch.setattr(supply, "Library", bytes)
    for is_baseline, code in ((True, b"baseline"), (False, b"this CPU")):
        cache.keep(supply.translation_file(LOOP, is_baseline), code)
        supply._load(known := supply._Rom(), LOOP)
        assert known.library == code


@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), 9)"])
def test_no_translator_outlives_its_parent(ending, tmp_path, monkeypatch):
    """The translator is lent the pipe that is read here, so the read ends only when it has."""
    monkeypatch.setenv("ZXEMU_CACHE", str(tmp_path))  # so that it has much to do
    script = f"""
import os, subprocess, sys
from zxemu.core.translation import supply
start = subprocess.Popen
subprocess.Popen = lambda command, **options: start(command, **options | dict(stdout=sys.stdout))
supply._translate_in_background(supply._Rom(), bytes(range(256)) * 64)
print(supply._background.poll(), flush=True)
{ending}
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (result.stdout.strip(), result.stderr) == (b"None", b"")
    assert not list(tmp_path.glob("*.bin"))
