"""The WD1793, against the FD179X data sheet at a clock of 1 MHz."""

import random
from binascii import crc_hqx

import pytest

from tests.assembling import start
from tests.beta_rig import (
    BUFFER,
    BYTE_TSTATES,
    COMMAND,
    DATA,
    DRIVE_A,
    END,
    JUMP,
    MS,
    READ,
    SECOND_SIDE,
    SECTOR,
    SYSTEM,
    TRACK,
    TURN_TSTATES,
    WRITE,
    begin,
    call,
    contents,
    dos_rom,
    drive,
    machine,
    out,
    own_disk,
    read,
    sector,
    spinning,
    transfer,
    wait,
)
from zxemu.formats.disk.contents import Oddity, Place, Sector, SectorId

BUSY, INDEX, TRACK_0, CRC, NOT_FOUND, HEAD, PROTECTED, NOT_READY = (1 << n for n in range(8))
DRQ, LOST, DELETED = INDEX, TRACK_0, HEAD
INTRQ = 0x80


def seek(zx, track, command=0x18):
    out(zx, DATA, track)
    return call(zx, READ, a=command)


def read_sector(zx, number, command=0x80):
    out(zx, SECTOR, number)
    return transfer(zx, command)


def head_status(zx):
    return read(zx, COMMAND) & ~INDEX


@pytest.mark.parametrize(("rate", "step_ms"), [(0, 6), (1, 12), (2, 20), (3, 30)])
def test_a_seek_takes_its_steps_time(rate, step_ms):
    zx = spinning()
    assert seek(zx, 10, 0x18 | rate) == pytest.approx(10 * step_ms * MS, abs=MS / 2)
    assert (read(zx, TRACK), head_status(zx)) == (10, HEAD)
    assert read_sector(zx, 3) == (contents(10, 0, 3), 0)
    transfer(zx, 0x08)
    assert (read(zx, TRACK), head_status(zx)) == (0, HEAD | TRACK_0)


def test_steps_keep_their_direction_and_update_the_track_only_if_told():
    zx = spinning()
    for command, track, cylinder in [(0x58, 1, 1), (0x38, 2, 2), (0x28, 2, 3), (0x78, 1, 2)]:
        transfer(zx, command)
        assert (read(zx, TRACK), transfer(zx, 0xC0)[0][0]) == (track, cylinder)


def test_verify_finds_whether_the_head_is_where_the_register_says():
    zx = spinning()
    assert 36 * MS < seek(zx, 1, 0x14) < 60 * MS  # a step, the settling, and the next ID
    assert head_status(zx) == HEAD
    out(zx, TRACK, 5)
    assert 4 * TURN_TSTATES < seek(zx, 6, 0x1C) - 36 * MS <= 5 * TURN_TSTATES + MS
    assert head_status(zx) == HEAD | NOT_FOUND


def test_a_seek_with_verify_ends_on_time_though_nobody_looks():
    zx = spinning()
    out(zx, DATA, 9)
    out(zx, COMMAND, 0x1C)
    wait(zx, (9 * 6 + 30 + 25) * MS)
    assert read(zx, SYSTEM) & INTRQ
    assert head_status(zx) == HEAD
    assert not read(zx, SYSTEM) & INTRQ


def test_the_index_comes_five_times_a_second_and_only_with_a_disk():
    zx = spinning()

    def pulses():
        seen = ""
        for _ in range(340):
            wait(zx, 3 * MS)
            seen += str(read(zx, COMMAND) & INDEX)
        return seen.count("02")

    wait(zx, 10 * MS)
    assert pulses() == 5
    drive(zx).eject()
    assert pulses() == 0


def test_the_head_unloads_after_15_turns_and_then_the_drive_is_not_ready():
    zx = spinning()
    wait(zx, 14 * TURN_TSTATES - MS)
    assert head_status(zx) == HEAD | TRACK_0
    wait(zx, TURN_TSTATES + 2 * MS)
    assert head_status(zx) == NOT_READY | TRACK_0
    assert read_sector(zx, 1) == (b"", NOT_READY)


def test_a_transfer_waits_for_the_head_to_engage():
    zx = spinning()
    out(zx, SYSTEM, DRIVE_A & ~0x08)
    out(zx, COMMAND, 0xC0)
    wait(zx, TURN_TSTATES)
    assert read(zx, COMMAND) == BUSY
    out(zx, SYSTEM, DRIVE_A)
    wait(zx, TURN_TSTATES)
    assert read(zx, COMMAND) == DRQ | LOST


def test_sides_and_side_compare():
    zx = spinning()
    out(zx, SYSTEM, SECOND_SIDE)
    assert read_sector(zx, 16) == read_sector(zx, 16, 0x8A) == (contents(0, 1, 16), 0)
    assert read_sector(zx, 16, 0x82) == (b"", NOT_FOUND)


@pytest.mark.parametrize("system", [DRIVE_A | 0x40, DRIVE_A | 1])
def test_single_density_and_an_absent_drive_read_nothing(system):
    zx = spinning()
    out(zx, SYSTEM, system)
    out(zx, COMMAND, 0xC0)
    wait(zx, TURN_TSTATES)
    assert read(zx, COMMAND) == BUSY


def test_the_same_sector_comes_once_a_turn():
    zx = spinning()
    read_sector(zx, 2)
    before = zx.tstates
    read_sector(zx, 2)
    assert zx.tstates - before == pytest.approx(TURN_TSTATES, abs=BYTE_TSTATES)


def test_multiple_sectors_run_on_until_one_is_not_found():
    zx = spinning()
    assert read_sector(zx, 15, 0x90) == (contents(0, 0, 15) + contents(0, 0, 16), NOT_FOUND)
    assert read(zx, SECTOR) == 17


@pytest.mark.parametrize(
    ("oddity", "length", "status"),
    [
        (Oddity.DELETED, 256, DELETED),
        (Oddity.BAD_DATA_CRC, 256, CRC),
        (Oddity.BAD_ID_CRC, 0, CRC | NOT_FOUND),
        (Oddity.NO_DATA, 0, NOT_FOUND),
    ],
)
def test_odd_sectors(oddity, length, status):
    zx = spinning(own_disk([sector(0, 0, 1)._replace(oddities=oddity)]))
    assert read_sector(zx, 1) == (contents(0, 0, 1)[:length], status)


def test_a_weak_sector_differs_from_one_read_to_the_next():
    readings = (bytes(128), b"\1" * 128)
    zx = spinning(own_disk([Sector(SectorId(0, 0, 1, 0), readings, Oddity.BAD_DATA_CRC)]))
    assert [read_sector(zx, 1) for _ in readings] == [(each, CRC) for each in readings]


def test_read_address_gives_an_id_and_its_crc():
    zx = spinning(own_disk([Sector(SectorId(0, 0, 1, 2), (bytes(512),))]))
    out(zx, SECTOR, 9)
    assert transfer(zx, 0xC0) == (bytes.fromhex("00000102ca6f"), 0)  # as on any PC's floppy
    assert read(zx, SECTOR) == 0


@pytest.mark.parametrize(("command", "status"), [(0xA0, 0), (0xA1, DELETED)])
def test_a_sector_is_written_and_its_neighbours_are_not(command, status):
    zx, data = spinning(), bytes(range(255, -1, -1))
    out(zx, SECTOR, 5)
    assert transfer(zx, command, data) == (data, 0)
    assert read_sector(zx, 5) == (data, status)
    expected = [sector(0, 0, number) for number in range(1, 17)]
    expected[4] = Sector(expected[4].id, (data,), Oddity.DELETED if status else Oddity.NONE)
    assert list(drive(zx).disk.track(Place(0, 0)).sectors) == expected


@pytest.mark.parametrize("command", [0xA0, 0xF0])
def test_nothing_is_written_without_a_first_byte_or_to_a_protected_disk(command):
    zx = spinning()
    out(zx, COMMAND, command)
    wait(zx, 2 * TURN_TSTATES)
    assert read(zx, COMMAND) & ~DRQ == LOST
    drive(zx).drive.is_protected = True
    assert transfer(zx, command, bytes(256)) == (b"", PROTECTED)
    assert not drive(zx).is_written


def test_bytes_that_come_late_are_written_as_zeros():
    zx = spinning()
    out(zx, COMMAND, 0xA0)
    while not read(zx, COMMAND) & DRQ:
        wait(zx, 8 * BYTE_TSTATES)
    out(zx, DATA, 0x77)
    wait(zx, 20 * MS)
    assert read(zx, COMMAND) == LOST
    assert read_sector(zx, 1) == (b"\x77" + bytes(255), 0)


def test_write_track_formats_and_read_track_shows_it():
    zx, written, recorded = spinning(), b"\x4e" * 60, b"\x4e" * 60
    for number in (7, 200):
        for field in (bytes([0xFE, 0, 0, number, 3]), b"\xfb" + bytes([number]) * 1024):
            crc = crc_hqx(b"\xa1" * 3 + field, 0xFFFF).to_bytes(2)
            written += bytes(12) + b"\xf5" * 3 + field + b"\xf7" + b"\x4e" * 22
            recorded += bytes(12) + b"\xa1" * 3 + field + crc + b"\x4e" * 22
    assert transfer(zx, 0xF0, written.ljust(6400, b"\x4e"))[1] & ~DRQ == 0
    assert read_sector(zx, 200) == (b"\xc8" * 1024, 0)
    assert read_sector(zx, 1) == (b"", NOT_FOUND)
    data, status = transfer(zx, 0xE0)
    assert (data, status) == (recorded.ljust(6250, b"\x4e"), 0)
    assert [each.id.number for each in drive(zx).disk.track(Place(0, 0)).sectors] == [7, 200]


def test_force_interrupt():
    zx = spinning()
    out(zx, SECTOR, 99)
    out(zx, COMMAND, 0x80)
    out(zx, COMMAND, 0x58)  # which a busy controller ignores
    wait(zx, 50 * MS)
    assert (read(zx, COMMAND), read(zx, TRACK)) == (BUSY, 0)
    out(zx, COMMAND, 0xD0)
    assert (read(zx, SYSTEM) & INTRQ, read(zx, COMMAND)) == (0, 0)
    out(zx, COMMAND, 0xD8)
    assert (head_status(zx), read(zx, SYSTEM) & INTRQ) == (HEAD | TRACK_0, INTRQ)
    call(zx, READ, a=0xD4)
    assert read(zx, COMMAND) & INDEX


def test_a_reset_by_port_ff_restores_the_head():
    zx = spinning()
    seek(zx, 4)
    out(zx, SECTOR, 9)
    out(zx, SYSTEM, DRIVE_A & ~0x04)
    out(zx, SYSTEM, DRIVE_A)
    wait(zx, 115 * MS)
    assert head_status(zx) & BUSY
    wait(zx, 10 * MS)
    assert (head_status(zx), read(zx, TRACK), read(zx, SECTOR)) == (NOT_READY | TRACK_0, 0, 1)


@pytest.mark.parametrize("way", ["fork", ".zxstate", ".szx"])
@pytest.mark.parametrize(("routine", "command"), [(READ, 0x90), (WRITE, 0xB0)])
def test_a_transfer_goes_on_in_a_copy(routine, command, way, tmp_path):
    zx = spinning()
    seek(zx, 3)
    zx.memory.write(BUFFER, random.Random(1).randbytes(4096))
    begin(zx, routine, a=command, hl=BUFFER)
    while zx.cpu.hl < BUFFER + 300:
        zx.run(tstates=MS)
    if way == "fork":
        twin = zx.fork()
    else:
        zx.save(tmp_path / f"a{way}")
        (twin := machine()).load(tmp_path / f"a{way}")
    for each in (zx, twin):
        each.run_until(pc=END, timeout=3)
    assert zx.cpu.hl == BUFFER + 4096
    assert (twin.tstates, twin.memory[:], drive(twin).disk) == (
        zx.tstates,
        zx.memory[:],
        drive(zx).disk,
    )
    on_disk = drive(twin).disk.track(Place(3, 0)).sectors
    assert b"".join(each.readings[0] for each in on_disk) == twin.memory.read(BUFFER, 4096)


# Each three bytes are a port, a value for it and a delay, during which the data port is read.
_STIRRER = """
    next: LD C,(HL) | INC HL | OUTI | LD E,(HL) | INC HL
    wait: IN A,(127) | LD A,R | OUT (127),A | LD B,E
    idle: DJNZ {idle} | DEC E | JR NZ,{wait}
          IN A,(31) | LD A,H | OR A | JR NZ,{next} | RET
"""


@pytest.mark.parametrize("seed", range(6))
def test_random_commands_leave_a_controller_that_still_works(seed, tmp_path):
    chance = random.Random(seed)
    zx = machine(dos=dos_rom({JUMP: _STIRRER}))
    drive(zx).insert(own_disk() if seed else None)
    script = []
    for _ in range(600):
        port = chance.choice([COMMAND] * 4 + [TRACK, SECTOR, DATA, SYSTEM])
        usual = {COMMAND: [0xD0, 0x08, 0xF0, 0xA0, 0x90], SYSTEM: [DRIVE_A, SECOND_SIDE]}
        value = chance.choice([chance.randrange(256), chance.choice(usual.get(port, [0, 1, 2]))])
        script += [port, value, chance.choice([1, 5, 40, 255])]
    zx.memory.write(0x10000 - len(script), script)
    start(zx, f"CALL {JUMP} | HALT", sp=0x8000, hl=0x10000 - len(script))
    zx.run_until(lambda: zx.cpu.halted, timeout=60)
    zx.save(tmp_path / "a.zxstate")
    (twin := machine()).load(tmp_path / "a.zxstate")
    assert drive(twin).disk == drive(zx).disk
    drive(twin).insert(own_disk())
    out(twin, SYSTEM, 0)
    out(twin, SYSTEM, DRIVE_A)
    wait(twin, 3000 * MS)
    seek(twin, 2)
    assert read_sector(twin, 4) == (contents(2, 0, 4), 0)
