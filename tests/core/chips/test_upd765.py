"""The uPD765 by NEC's data sheet, with no terminal count and at 4 MHz, as the +3 has it."""

import pickle
import random
from binascii import crc_hqx

import pytest

from tests.assembling import read_port, write_port
from tests.core.chips.upd765_driver import (
    BUFFER,
    START,
    begin,
    complete,
    contents,
    disk_of,
    drive,
    give,
    on_sectors,
    ordinary_disk,
    sector,
    turning,
    wait,
)
from zxemu.formats.disk.contents import Oddity, Place, Sector, SectorId

READ_TRACK, WRITE, READ, WRITE_DELETED, READ_DELETED = 0x42, 0x45, 0x46, 0x49, 0x4C
SPECIFY, SENSE_DRIVE, RECALIBRATE, SENSE, READ_ID, FORMAT, SEEK = 3, 4, 7, 8, 0x4A, 0x4D, 15
MULTI_TRACK, SKIP = 0x80, 0x20
RAN_OUT = [0x40, 0x80, 0]  # how a good transfer ends


@pytest.fixture
def plus3():
    return turning(ordinary_disk())


def test_sectors_are_read_up_to_the_last_that_was_named(plus3):
    answer = give(plus3, *on_sectors(READ, 3, 5))
    assert answer.data == contents(3) + contents(4) + contents(5)
    assert answer.results == [*RAN_OUT, 1, 0, 1, 2]


def test_the_disk_turns_five_times_a_second(plus3):
    give(plus3, *on_sectors(READ, 1))
    assert give(plus3, *on_sectors(READ, 1)).milliseconds == pytest.approx(200, rel=0.015)
    sector_ms = (62 + 512 + 0x52) * 0.032
    assert give(plus3, *on_sectors(READ, 2)).milliseconds == pytest.approx(sector_ms, rel=0.015)


def test_ids_come_in_the_order_in_which_they_lie():
    odd = [SectorId(0x55, 0xAA, 0xC1, 2), SectorId(0, 0, 0, 0), SectorId(9, 1, 0xFF, 1)]
    zx = turning(disk_of(*(Sector(each, (contents(1, 128 << each[3]),)) for each in odd)))
    give(zx, READ, 0, *odd[2], 0xFF, 0x2A, 0xFF)
    assert [give(zx, READ_ID, 0).results for _ in range(3)] == [[0, 0, 0, *each] for each in odd]
    assert give(zx, READ, 0, *odd[0], 0xC1, 0x2A, 0xFF).data == contents(1)
    assert give(zx, READ, 0, *odd[1], 0, 0x2A, 20).data == contents(1, 20)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (on_sectors(READ, 10), [0x40, 0x04, 0]),
        (on_sectors(READ, 1, size_code=1), [0x40, 0x04, 0]),
        (on_sectors(READ, 1, cylinder=1), [0x40, 0x04, 0x10]),
        (on_sectors(READ & 0x1F, 1), [0x40, 0x01, 0]),  # single density
    ],
)
def test_a_search_ends_at_the_second_index_pulse(plus3, command, status):
    answer = give(plus3, *command)
    assert (answer.status, answer.data) == (status, b"")
    assert 200 < answer.milliseconds < 405


@pytest.mark.parametrize(
    ("oddity", "code", "status", "numbers"),
    [
        (Oddity.DELETED, READ, [0x40, 0, 0x40], [1, 2]),
        (Oddity.DELETED, READ | SKIP, [0x40, 0x80, 0x40], [1, 3]),
        (Oddity.DELETED, READ_DELETED, [0x40, 0, 0x40], [1]),
        (Oddity.DELETED, READ_DELETED | SKIP, [0x40, 0x80, 0x40], [2]),
        (Oddity.BAD_DATA_CRC, READ, [0x40, 0x20, 0x20], [1, 2]),
        (Oddity.BAD_ID_CRC, READ, [0x40, 0x20, 0], [1]),
        (Oddity.NO_DATA, READ, [0x40, 0x01, 0x01], [1]),
        (Oddity.BAD_DATA_CRC, READ_TRACK, [0x40, 0xA0, 0x20], [1, 2, 3]),
        (Oddity.DELETED, READ_TRACK, RAN_OUT, [1, 2, 3]),
    ],
)
def test_an_odd_second_sector(oddity, code, status, numbers):
    answer = give(
        turning(disk_of(sector(1), sector(2, oddity), sector(3))), *on_sectors(code, 1, 3)
    )
    assert (answer.status, answer.data) == (status, b"".join(map(contents, numbers)))


def test_a_weak_sector_reads_differently_each_time_and_outlives_a_write_beside_it():
    readings = (contents(7), contents(8), contents(9))
    weak = sector(2, Oddity.BAD_DATA_CRC)._replace(readings=readings)
    zx = turning(disk_of(sector(1), weak))
    give(zx, *on_sectors(WRITE, 1), data=contents(50))
    assert [give(zx, *on_sectors(READ, 2)).data for _ in range(4)] == [*readings, readings[0]]
    written = sector(1)._replace(readings=(contents(50),))
    assert drive(zx).disk == disk_of(written, weak)


def test_an_oversize_sector_takes_in_the_gap_and_the_next_sector():
    large = Sector(SectorId(0, 0, 1, 3), (contents(1),), Oddity.BAD_DATA_CRC)
    answer = give(turning(disk_of(large, sector(2))), *on_sectors(READ, 1, size_code=3))
    next_id = b"\xa1\xa1\xa1\xfe\0\0\2\2"
    after = b"\x4e" * 0x4E + bytes(12) + next_id + crc_hqx(next_id, 0xFFFF).to_bytes(2)
    assert answer.data[:512] == contents(1)
    assert answer.data[514:].startswith(after)
    assert (len(answer.data), answer.status) == (1024, [0x40, 0x20, 0x20])


def test_a_sector_of_8k_gives_what_was_stored_of_it():
    large = Sector(SectorId(0, 0, 1, 6), (contents(1, 0x1800),), Oddity.BAD_DATA_CRC)
    answer = give(turning(disk_of(large)), *on_sectors(READ, 1, size_code=6))
    assert (len(answer.data), answer.data[:0x1800]) == (0x2000, contents(1, 0x1800))


def test_a_transfer_can_go_on_to_the_second_side():
    answer = give(turning(ordinary_disk(sides=2)), *on_sectors(READ | MULTI_TRACK, 2))
    assert answer.data == contents(2) + contents(101) + contents(102)
    assert answer.results == [0x44, 0x80, 0, 1, 0, 1, 2]


@pytest.mark.parametrize("code", [READ, WRITE])
def test_a_cpu_that_looks_away_overruns(plus3, code):
    begin(plus3, *on_sectors(code, 1, 2))
    while plus3.cpu.hl < BUFFER + 100:
        plus3.run(tstates=10_000)
    pc, code_bytes = plus3.cpu.pc, plus3.memory[START : START + 2]
    wait(plus3, 0.1)
    plus3.cpu.pc, plus3.memory[START : START + 2] = pc, code_bytes
    answer = complete(plus3)
    assert answer.status == [0x40, 0x10, 0]
    assert len(answer.data) < 200


def test_with_dma_chosen_nothing_takes_the_bytes(plus3):
    give(plus3, SPECIFY, 0xAF, 0x02)
    assert give(plus3, *on_sectors(READ, 1))[:2] == ([0x40, 0x10, 0, 0, 0, 1, 2], b"")


@pytest.mark.parametrize(("code", "mark"), [(WRITE, Oddity.NONE), (WRITE_DELETED, Oddity.DELETED)])
def test_a_write_changes_only_its_sectors_and_mends_a_crc(code, mark):
    zx = turning(disk_of(sector(1), sector(2, Oddity.BAD_DATA_CRC), sector(3), sector(4)))
    assert give(zx, *on_sectors(code, 2, 3), data=contents(20) + contents(30)).status == RAN_OUT
    new = [sector(n, mark)._replace(readings=(contents(n * 10),)) for n in (2, 3)]
    assert drive(zx).disk == disk_of(sector(1), *new, sector(4))


def test_a_protected_disk_is_not_written(plus3):
    assert give(plus3, SENSE_DRIVE, 0).results == [0x30]
    plus3.disk.protected = True
    assert give(plus3, SENSE_DRIVE, 0).results == [0x70]
    assert give(plus3, *on_sectors(WRITE, 1)).status == [0x40, 0x02, 0]
    assert give(plus3, FORMAT, 0, 2, 9, 0x52, 0).status == [0x40, 0x02, 0]
    assert not plus3.disk.written


def test_a_track_is_formatted_with_the_ids_that_are_given(plus3):
    give(plus3, SEEK, 0, 41)
    assert give(plus3, READ_ID, 0).status == [0x40, 0x01, 0]  # which the ROM's FORMAT relies on
    ids = [SectorId(7, 1, number, 3) for number in (5, 0x80, 2, 4, 1)]
    answer = give(plus3, FORMAT, 0, 3, 5, 0x30, 0x77, data=b"".join(map(bytes, ids)))
    assert answer.status == [0, 0, 0]
    assert 200 < answer.milliseconds < 405
    give(plus3, SEEK, 0, 0)
    track = drive(plus3).disk.track(Place(41, 0))
    assert track[:2] == (tuple(Sector(each, (b"\x77" * 1024,)) for each in ids), 0x30)


@pytest.mark.parametrize(
    ("code", "change", "st2"),
    [(0x51, 0, 8), (0x51, 1, 4), (0x59, 1, 0), (0x59, -1, 4), (0x5D, -1, 0), (0x5D, 1, 4)],
)
def test_a_scan_compares_the_disk_with_what_is_given(plus3, code, change, st2):
    given = bytearray(contents(2))
    given[0] += change
    given[9] = 0xFF  # which matches anything
    assert give(plus3, *on_sectors(code, 2, final=1), data=given).status == [0, 0, st2]


def test_a_scan_steps_on_until_it_is_satisfied(plus3):
    answer = give(plus3, *on_sectors(0x51, 1, 9, final=2), data=contents(5) * 5)
    assert (answer.results, len(answer.data)) == ([0, 0, 8, 0, 0, 5, 2], 3 * 512)


def test_a_seek_takes_its_steps_time(plus3):
    give(plus3, SPECIFY, 0xAF, 0x03)  # 12 ms
    give(plus3, SEEK, 0, 20)
    wait(plus3, 235)
    assert (give(plus3, SENSE).results, read_port(plus3, 0x2FFD)) == ([0x80], 0x81)
    wait(plus3, 6)
    assert (give(plus3, SENSE).results, read_port(plus3, 0x2FFD)) == ([0x20, 20], 0x80)
    assert give(plus3, READ_ID, 0).results[3] == 20
    assert give(plus3, SENSE_DRIVE, 0).results == [0x20]


def test_recalibrating_gives_up_after_77_steps(plus3):
    give(plus3, SPECIFY, 0xFF, 0x03)
    give(plus3, SEEK, 0, 79)
    for status in (0x70, 0x20):
        wait(plus3, 200)
        give(plus3, RECALIBRATE, 0)
        wait(plus3, 200)
        assert give(plus3, SENSE).results == [status, 0]


def test_the_drive_is_ready_only_while_a_disk_is_up_to_speed(plus3):
    assert give(plus3, READ_ID, 1).status == [0x49, 0, 0]  # there is no drive B
    write_port(plus3, 0x1FFD, 0)
    wait(plus3, 1000)
    write_port(plus3, 0x1FFD, 0x08)
    assert give(plus3, READ_ID, 0).status == [0x48, 0, 0]
    wait(plus3, 1000)
    assert give(plus3, READ_ID, 0).status == [0, 0, 0]
    plus3.disk.eject()
    give(plus3, SEEK, 0, 5)
    assert give(plus3, SENSE).results == [0x68, 0]


def test_a_write_does_not_run_on_into_another_disk(plus3):
    begin(plus3, *on_sectors(WRITE, 1, 9))
    plus3.run(frames=12)
    assert plus3.disk.written
    plus3.disk.new()
    assert complete(plus3).results[0] == 0xC8
    assert not plus3.disk.written


def test_an_unknown_command_is_invalid(plus3):
    assert give(plus3, 0x10).results == [0x80]


def random_disk(chance):
    def random_sector():
        sector_id = SectorId(*chance.choices([0, 0, 0, 1, 2, 3, 6, 0xFF], k=4))
        length = chance.choice([0, 1, 128, 512, 0x1800])
        readings = tuple(chance.randbytes(length) for _ in range(chance.randint(1, 2)))
        return Sector(sector_id, readings, Oddity(chance.choice([0, 0, *range(16)])))

    return disk_of(*(random_sector() for _ in range(chance.randrange(30))))


@pytest.mark.parametrize("seed", range(6))
def test_random_commands_do_no_harm(seed):
    chance = random.Random(seed)
    zx = turning(random_disk(chance) if seed % 2 else ordinary_disk(sides=2))
    codes = [2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 15, 17, 25, 29]
    for _ in range(60):
        code = chance.choice(codes) | chance.choice([0, 0x40, 0x40, 0x60, 0xC0])
        count = {3: 2, 4: 1, 7: 1, 8: 0, 10: 1, 13: 5, 15: 2}.get(code & 0x1F, 8)
        values = [0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 4, 6, 0xFF, chance.randrange(256)]
        begin(zx, code, *chance.choices(values, k=count))
        zx.run(frames=chance.choice([1, 12, 25]))
        if chance.random() < 0.2:
            write_port(zx, 0x3FFD, chance.randrange(256))
            read_port(zx, 0x3FFD)
        if read_port(zx, 0x2FFD) & 0x10 and chance.random() < 0.8:
            zx.reset()
            write_port(zx, 0x1FFD, 0x08)
            wait(zx, 410)
    assert drive(pickle.loads(pickle.dumps(zx))).disk == drive(zx).disk
    zx.reset()
    drive(zx).insert(ordinary_disk())
    write_port(zx, 0x1FFD, 0x08)
    wait(zx, 410)
    for _ in range(2):
        give(zx, RECALIBRATE, 0)
    assert give(zx, *on_sectors(READ, 1)).data == contents(1)
