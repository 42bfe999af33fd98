"""Add-ons in snapshots, against libspectrum and the formats' texts."""

import subprocess
from dataclasses import replace

import pytest

from tests.formats.samples import converted, opened, sized, snapshot
from tests.outside import program
from zxemu.errors import ZxWarning
from zxemu.formats.writing import encode

REGISTERS = bytes(range(16))


def with_ay(model, *others):
    return replace(snapshot(model), addons=("ay", *others), ay_selected=7, ay_registers=REGISTERS)


def through_libspectrum(state, source, target):
    source.write_bytes(encode(state, source))
    subprocess.run([program("snapconv"), source, target], check=True)
    return target.read_bytes()


@pytest.mark.parametrize("model", ["16k", "48k"])
@pytest.mark.parametrize("suffix", ["szx", "z80"])
def test_an_ay_comes_back(model, suffix):
    assert converted(with_ay(model), suffix) == with_ay(model)


@pytest.mark.parametrize(
    ("model", "ours", "theirs"),
    [
        ("48k", "a.szx", "b.z80"),
        ("48k", "a.z80", "b.szx"),
        ("16k", "a.szx", "b.szx"),  # snapconv crashes making a .z80 of a .szx with one page
        ("16k", "a.z80", "b.szx"),
    ],
)
def test_an_ay_is_exchanged(model, ours, theirs, tmp_path):
    state = opened(through_libspectrum(with_ay(model), tmp_path / ours, tmp_path / theirs))
    assert (state.addons, state.ay_selected, state.ay_registers) == (("ay",), 7, REGISTERS)
    dump = subprocess.check_output([program("snapdump"), tmp_path / ours], text=True)
    assert "Melodik" in dump
    assert REGISTERS.hex(" ") in dump.lower()


@pytest.mark.parametrize("addons", [(), ("mouse",)])
def test_a_mouse_is_exchanged(addons, tmp_path):
    state = replace(snapshot("128k"), addons=addons)
    assert converted(state, "szx") == state
    theirs = through_libspectrum(state, tmp_path / "a.szx", tmp_path / "b.szx")
    assert (sized(b"AMXM", b"\2" + bytes(6)) in theirs) == bool(addons)
    assert opened(theirs).addons == addons


def test_an_amx_mouse_is_not_kempstons():
    assert opened(encode(snapshot("48k"), "x.szx") + sized(b"AMXM", b"\1" + bytes(6))).addons == ()


@pytest.mark.parametrize(
    ("model", "flags", "addons"),
    [("48k", 0x04, ("ay",)), ("48k", 0x44, ("ay",)), ("48k", 0x40, ()), ("128k", 0x04, ())],
)
def test_a_z80_has_an_ay_only_by_its_flag(model, flags, addons):
    data = bytearray(encode(snapshot(model), "x.z80"))
    data[37], data[39:55] = flags, REGISTERS
    state = opened(bytes(data))
    assert state.addons == addons
    assert state.ay_registers == (REGISTERS if flags & 4 else bytes(16))


@pytest.mark.parametrize(
    ("model", "flags", "registers", "addons"),
    [
        ("48k", 1, bytes(16), ("ay",)),
        ("48k", 2, bytes(16), ("ay",)),
        ("48k", 0, REGISTERS, ("ay",)),
        ("48k", 0, bytes(16), ()),
        ("128k", 2, REGISTERS, ()),
    ],
)
def test_a_szx_has_an_ay_by_its_flags_or_its_sound(model, flags, registers, addons):
    block = sized(b"AY\0\0", bytes([flags, 0]) + registers)
    state = opened(encode(snapshot(model), "x.szx") + block)
    assert (state.addons, state.ay_registers) == (addons, registers)


@pytest.mark.parametrize(
    ("name", "version", "lost"),
    [
        ("x.z80", 3, "the mouse add-on"),
        ("x.z80", 2, "the mouse add-on"),
        ("x.z80", 1, "the ay add-on and the mouse add-on"),
        ("x.sna", 3, "the ay add-on and the mouse add-on"),
    ],
)
def test_a_lost_addon_is_named(name, version, lost):
    with pytest.warns(ZxWarning, match=rf"loses {lost}\. "):
        encode(with_ay("48k", "mouse"), name, z80_version=version)
