"""A snapshot means the same here and in libspectrum, and a program survives every format."""

import struct
import subprocess
import warnings

import pytest

import zxemu
from tests.assembling import read_port
from tests.blank import blank
from tests.formats.samples import opened, sized, snapshot
from tests.outside import media, program
from zxemu.formats.writing import encode

FORMATS = [("z80", 1), ("z80", 2), ("z80", 3), ("sna", 3), ("szx", 3)]


def snapdump(file):
    run = subprocess.run([program("snapdump"), file], check=True, capture_output=True, text=True)
    assert not run.stderr
    return run.stdout


def snapconv(source, name):
    subprocess.run([program("snapconv"), source, source.parent / name], check=True)
    return source.parent / name


def saved(zx, file, **options):
    zx.save(file, **options)
    return file


def reopened(file, model="48k", **options):
    return zxemu.open(file, model, rom=blank(model)._board.rom, **options)


def counting_frames():
    """EI; HALT; INC HL; JR back. The IM 2 handler is a bare RET."""
    zx = blank("48k")
    zx.memory[0x8000:0x8005] = bytes.fromhex("FB 76 23 18FB")
    zx.memory[0x90FF:0x9101], zx.memory[0x9292] = b"\x92\x92", 0xC9
    zx.cpu.pc, zx.cpu.sp, zx.cpu.i, zx.cpu.im, zx.cpu.hl = 0x8000, 0xA000, 0x90, 2, 0
    return zx


@pytest.mark.parametrize(("suffix", "version"), FORMATS)
@pytest.mark.parametrize("tstates", [0, 1, 30, 60, 30_000])
def test_a_halted_program_goes_on(suffix, version, tstates, tmp_path):
    zx = counting_frames()
    zx.run(frames=5)
    zx.run(tstates=tstates)
    twin = reopened(saved(zx, tmp_path / f"a.{suffix}", z80_version=version))
    twin.run(frames=10)
    assert twin.cpu.hl - zx.cpu.hl in (9, 10)  # a file with no time starts at the end of a frame


@pytest.mark.parametrize("steps", [1, 2])  # after the EI, and after the HALT
@pytest.mark.parametrize("start", [69_880, 69_884, 69_887, 0, 10, 24, 28])
def test_a_z80_file_saved_as_int_comes_resumes_exactly(steps, start, tmp_path):
    zx = counting_frames()
    zx.frame_tstates = start
    for _ in range(steps):
        zx.step()
    twin = reopened(saved(zx, tmp_path / "a.z80"))
    for each in (zx, twin):
        each.run_until(pc=0x8003)
    assert (repr(twin.cpu), twin.frame_tstates) == (repr(zx.cpu), zx.frame_tstates)


def test_others_are_not_left_on_a_halt_that_int_would_return_to(tmp_path):
    zx = counting_frames()
    zx.run(frames=5)
    assert "PC:  0x8002" in snapdump(saved(zx, tmp_path / "a.z80"))


def test_a_halt_that_another_writer_left_at_the_interrupt_wakes(tmp_path):
    zx = counting_frames()
    zx.run(frames=5)
    file = snapconv(saved(zx, tmp_path / "a.szx"), "a.z80")
    assert "PC:  0x8001" in snapdump(file)
    twin = reopened(file)
    twin.run(frames=10)
    assert twin.cpu.hl == zx.cpu.hl + 10


@pytest.mark.parametrize("suffix", ["z80", "sna"])
def test_shock_megademo_goes_on(suffix, tmp_path):
    zx = zxemu.open(media("spectrum/shock-megademo.pzx"), "48k")
    zx.run(frames=200)
    zx.press("SPACE", frames=1)
    zx.run(frames=200)
    assert (zx.cpu.halted, zx.cpu.im) == (True, 2)
    twin = zxemu.open(saved(zx, tmp_path / f"a.{suffix}"))
    assert len({frame.image.tobytes() for frame in twin.frames(50)}) > 10


@pytest.mark.parametrize(("suffix", "version"), [("z80", 1), ("z80", 2), ("sna", 3)])
def test_a_file_with_no_time_starts_where_libspectrum_does(suffix, version, tmp_path):
    file = saved(counting_frames(), tmp_path / f"a.{suffix}", z80_version=version)
    assert reopened(file).frame_tstates == 69664
    assert "tstates: 69664" in snapdump(file)


def test_a_16k_z80_has_three_pages(tmp_path):
    file = saved(blank("16k"), tmp_path / "a.z80")
    assert all(f"ram_page_{bank} size: 0x4000" in snapdump(file) for bank in (5, 2, 0))
    assert opened(snapconv(file, "b.z80").read_bytes()).model == "16k"


@pytest.mark.parametrize(
    ("model", "kind", "suffix", "name"),
    [
        *(("48k", "kempston", suffix, "Kempston") for suffix in ("szx", "z80")),
        *(("48k", "cursor", suffix, "Cursor") for suffix in ("szx", "z80")),
        *(("128k", "sinclair", suffix, "Sinclair 1") for suffix in ("szx", "z80")),
        ("ts2068", "timex", "szx", "Timex 1"),
        ("ts2068", "kempston", "szx", "Kempston"),
    ],
)
def test_the_joystick_is_exchanged(model, kind, suffix, name, tmp_path):
    file = saved(blank(model, joystick=kind), tmp_path / f"a.{suffix}")
    assert f"Joystick 0 Type: {name}" in snapdump(file)
    for each in (file, snapconv(file, "theirs.szx")):
        zx = blank(model)
        zx.joystick_kind = "cursor" if kind == "sinclair" else "sinclair"
        zx.load(each)
        assert zx.joystick_kind == kind


@pytest.mark.parametrize(
    ("version", "number", "kind"),
    [(3, 0, None), (1, 0, None), (1, 1, "kempston"), (2, 2, "sinclair"), (3, 2, None)],
)
def test_byte_29_names_a_joystick_only_when_it_means_one(version, number, kind):
    data = bytearray(encode(snapshot("48k"), "x.z80", z80_version=version))
    data[29] |= number << 6
    assert opened(bytes(data)).joystick == kind


@pytest.mark.parametrize("is_fitted", [False, True])
def test_the_printer_is_exchanged(is_fitted, tmp_path):
    file = snapconv(saved(blank("48k", printer=is_fitted), tmp_path / "a.szx"), "theirs.szx")
    assert sized(b"ZXPR", struct.pack("<H", is_fitted)) in file.read_bytes()
    assert (read_port(reopened(file), 0xFB) & 0x40 == 0) == is_fitted


@pytest.mark.parametrize("is_fitted", [False, True])
def test_what_is_asked_for_outranks_the_file(is_fitted, tmp_path):
    file = saved(blank("48k", printer=not is_fitted), tmp_path / "a.szx")
    zx = reopened(file, joystick="cursor", printer=is_fitted)
    assert (zx.joystick_kind, read_port(zx, 0xFB) & 0x40 == 0) == ("cursor", is_fitted)


def test_a_machines_own_joystick_outranks_another_emulators_file(tmp_path):
    zx = blank("48k", joystick="sinclair")
    zx.load(saved(blank("48k"), tmp_path / "a.z80"))
    assert zx.joystick_kind == "sinclair"


def test_a_joystick_that_the_model_cannot_take_is_left_out(tmp_path):
    data = encode(snapshot("48k"), "x.szx") + sized(b"JOY\0", bytes([0, 0, 0, 0, 6, 7]))
    (tmp_path / "a.szx").write_bytes(data.replace(b"zxemu", b"other"))
    assert reopened(tmp_path / "a.szx").joystick_kind == "kempston"


def assert_warns_only_if_active(idle, active, cause):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        opened(idle)
    with pytest.warns(zxemu.ZxWarning, match=cause):
        opened(active)


@pytest.mark.parametrize(
    ("tag", "idle", "active", "cause"),
    [
        (b"IF1\0", b"\1" + bytes(39), b"\5" + bytes(39), "Interface 1"),
        (b"MFCE", b"\1\0", b"\1\1", "Multiface"),
        (b"DIDE", b"\1\0\0\0", b"\3\0\0\0", "DivIDE"),
        (b"JOY\0", b"\1\0\0\0\0\x08", b"\0\0\0\0\1\x08", "Fuller"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_missing_hardware_in_a_szx_is_named(tag, idle, active, cause):
    data = encode(snapshot("48k"), "x.szx")
    assert_warns_only_if_active(data + sized(tag, idle), data + sized(tag, active), cause)


@pytest.mark.parametrize(
    ("model", "version", "fitted", "at_work", "cause"),
    [
        ("48k", 3, {34: 1}, {36: 0xFF}, "Interface 1"),
        ("128k", 2, {34: 4}, {36: 0xFF}, "Interface 1"),
        ("48k", 3, {34: 3}, {59: 0xFF}, "DISCiPLE"),
        ("128k", 3, {}, {60: 0xFF}, "Multiface"),
        ("48k", 2, {}, {34: 2}, "SamRam"),
    ],
)
def test_missing_hardware_in_a_z80_is_named(model, version, fitted, at_work, cause):
    data = encode(snapshot(model), "x.z80", z80_version=version)
    idle, active = (
        bytes(changes.get(offset, byte) for offset, byte in enumerate(data))
        for changes in (fitted, fitted | at_work)
    )
    assert_warns_only_if_active(idle, active, cause)


def test_a_model_with_no_sound_chip_says_that_it_drops_one(tmp_path):
    (tmp_path / "a.z80").write_bytes(encode(snapshot("ts2068"), "a.z80"))
    with pytest.warns(zxemu.ZxWarning, match="a.z80: .*sound chip"):
        blank("tc2048").load(tmp_path / "a.z80")


def test_bytes_are_a_files_contents_and_never_its_name():
    with pytest.raises(zxemu.FormatError, match="is not a tape"):
        zxemu.open(b"a.z80")
    with pytest.raises(zxemu.UsageError, match="name"):
        blank("48k").save(b"a.z80")


@pytest.mark.parametrize("name", [None, 42, ["a.z80"], "a\0.z80", ""])
def test_what_is_no_file_name_is_a_usage_error(name):
    zx = blank("48k")
    for call in (zxemu.open, zx.load, zx.save, zx.tape.insert, zx.screen.save, zx.printer.save):
        with pytest.raises(zxemu.UsageError, match="name"):
            call(name)
