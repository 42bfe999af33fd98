import pytest

import zxemu
from tests.assembling import read_port, start, write_port
from tests.blank import blank

ROM_PROBE = 0x100  # the stand-in ROM holds the number of each of its 8K pieces


def with_numbered_banks(model):
    zx = blank(model)
    for bank in reversed(range(8)):
        write_port(zx, 0x7FFD, bank)
        zx.memory[0xC100] = bank
    return zx


def quarters(zx):
    return list(zx.memory[0x100::0x4000])


def test_rom_cannot_be_written_and_a_16k_has_no_upper_ram():
    zx = blank("16k")
    zx.memory[::0x4000] = b"\1\2\3\4"
    assert list(zx.memory[::0x4000]) == [0, 2, 0xFF, 0xFF]


@pytest.mark.parametrize("model", ["128k", "plus2", "plus2a", "plus3"])
def test_banks_rom_and_lock(model):
    zx = with_numbered_banks(model)
    write_port(zx, 0x7FFD, 0x13)
    assert quarters(zx) == [2, 5, 2, 3]
    write_port(zx, 0x7FFD, 0x24)
    write_port(zx, 0x7FFD, 0x11)
    assert quarters(zx) == [0, 5, 2, 4]
    zx.reset()
    write_port(zx, 0x7FFD, 6)
    assert quarters(zx) == [0, 5, 2, 6]


@pytest.mark.parametrize(("model", "bank"), [("128k", 3), ("plus3", 0)])
def test_port_decoding(model, bank):
    zx = with_numbered_banks(model)
    write_port(zx, 0x0001, 3)
    assert zx.memory[0xC100] == bank


def test_reading_7ffd_pages_the_floating_byte():
    zx = with_numbered_banks("128k")
    read_port(zx, 0x7FFD, at=100)
    assert quarters(zx) == [2, 5, 2, 7]


@pytest.mark.parametrize(
    ("value", "seen"),
    [(1, [0, 1, 2, 3]), (3, [4, 5, 6, 7]), (5, [4, 5, 6, 3]), (7, [4, 7, 6, 3]), (4, [4, 5, 2, 0])],
)
def test_port_1ffd(value, seen):
    zx = with_numbered_banks("plus3")
    write_port(zx, 0x1FFD, value)
    assert quarters(zx) == seen


def test_only_the_plus3_has_a_disk_controller_and_its_drive_is_not_ready():
    assert read_port(blank("plus2a"), 0x2FFD) == 0xFF
    zx = blank("plus3")
    assert read_port(zx, 0x2FFD) == 0x80
    for byte in (0x4A, 0x00):  # READ ID
        write_port(zx, 0x3FFD, byte)
    assert read_port(zx, 0x2FFD) == 0xD0
    assert [read_port(zx, 0x3FFD) for _ in range(7)][0] == 0x48  # noqa: RUF015
    assert read_port(zx, 0x2FFD) == 0x80


@pytest.mark.zx_models("plus2a", "plus3")
def test_the_rom_names_its_model(zx):
    assert {"plus2a": "128 +2A", "plus3": "128 +3"}[zx.model] in zx.screen.text()


def test_timex_banks():
    zx = blank("ts2068")
    zx.memory[0xE100] = 0x77
    write_port(zx, 0xF4, 0b1000_0010)
    assert list(zx.memory[ROM_PROBE::0x2000]) == [0, 0xFF, 0, 0, 0, 0, 0, 0xFF]
    write_port(zx, 0xFF, 0x80)
    assert list(zx.memory[ROM_PROBE::0x2000]) == [0, 2, 0, 0, 0, 0, 0, 2]
    assert (read_port(zx, 0xF4), read_port(zx, 0xFF)) == (0b1000_0010, 0x80)
    write_port(zx, 0xF4, 0)
    assert zx.memory[0xE100] == 0x77


def test_port_ff_masks_the_interrupt():
    zx = blank("ts2068")
    write_port(zx, 0xFF, 0x40)
    start(zx, "HALT", iff1=1, im=1)
    zx.run(frames=3)
    assert zx.cpu.halted


def test_a_cartridge_has_rom_and_ram_chunks_and_is_kept_in_a_snapshot(tmp_path):
    (tmp_path / "a.dck").write_bytes(bytes([0, 0, 0, 0, 0, 0, 0, 2, 1]) + b"\x42" * 0x2000)
    zx = blank("ts2068")
    zx.load(tmp_path / "a.dck")
    write_port(zx, 0xF4, 0xC0)
    zx.memory[0xC000] = zx.memory[0xE000] = 9
    zx.save(tmp_path / "a.szx")
    twin = blank("ts2068")
    twin.load(tmp_path / "a.szx")
    assert [(each.memory[0xC000], each.memory[0xE000]) for each in (zx, twin)] == [(0x42, 9)] * 2
    with pytest.raises(zxemu.FormatError, match="Timex"):
        blank("48k").load(tmp_path / "a.dck")


@pytest.mark.zx_models("ts2068")
def test_the_rom_starts_a_cartridge(zx, tmp_path):
    """An LROS: its header has a 1 for its type, its start, and the chunks that it does not use."""
    code = bytes.fromhex("00 01 0500 FE  3E2A 320080 18FE")
    (tmp_path / "a.dck").write_bytes(bytes([0, 2, *[0] * 7]) + code.ljust(0x2000, b"\0"))
    zx = zxemu.open(tmp_path / "a.dck")
    zx.run_until(lambda: zx.memory[0x8000] == 0x2A, timeout=10)
    assert zx.model == "ts2068"
