"""The SPI port by the Next's VHDL, and the card by the SD Physical Layer Specification."""

import pickle
import random

import pytest

import zxemu
from tests.assembling import execute, start
from tests.blank import blank
from tests.card_driver import BUFFER, FIRST_SLOT, NO_DEVICE, RECEIVE, SECTOR, Driver
from zxemu.machine.machine import board_of

SECTORS = 64 << 11
IDLE, ILLEGAL, BAD_PARAMETER = 0x01, 0x04, 0x40
ACCEPTED, WRITE_ERROR = 0b00101, 0b01101


def noise(seed):
    return random.Random(seed).randbytes(SECTOR)


@pytest.fixture
def card():
    return Driver(blank("next"))


def test_it_starts_as_an_sdhc_card(card):
    assert card.command(0) == IDLE
    assert (card.command(8, 0x1AA), card.receive(4)) == (IDLE, b"\0\0\x01\xaa")
    assert card.command(17) == card.command(41, 1 << 30) == IDLE | ILLEGAL
    assert (card.command(55), card.command(41)) == (IDLE, IDLE)  # to a host that knows no SDHC
    assert (card.command(55), card.command(41, 1 << 30)) == (IDLE, 0)
    assert (card.command(58), card.receive(4)) == (0, b"\xc0\xff\x80\0")
    assert (card.command(13), card.receive(2)) == (0, b"\0\xff")
    assert card.command(63) == ILLEGAL


def test_the_csd_gives_its_size(card):
    assert card.command(9) == 0
    csd = int.from_bytes(card.block(16)[:16])
    assert csd >> 126 == 1
    assert ((csd >> 48 & 0x3FFFFF) + 1) * 1024 == SECTORS


@pytest.mark.parametrize("index", [9, 10])
def test_a_register_ends_with_its_crc(card, index):
    assert card.command(index) == 0
    remainder = int.from_bytes(card.block(16)[:16]) >> 1
    while remainder > 0x7F:
        remainder ^= 0b1000_1001 << remainder.bit_length() - 8
    assert remainder == 0


def test_a_block_has_the_crc_of_the_specifications_example(card):
    card.write(5, b"\xff" * SECTOR)
    assert card.command(17, 5) == 0
    assert card.block() + card.receive(3) == b"\xff" * SECTOR + b"\x7f\xa1\xff\xff\xff"


def test_many_blocks_are_written_and_read_until_stopped(card):
    assert card.command(25, 100) == 0
    assert [card.give_block(0xFC, noise(n)) for n in range(3)] == [ACCEPTED] * 3
    card.send(b"\xfd\xff\xff\xff")
    assert card.command(18, 99) == 0
    blocks = [card.block()[:SECTOR] for _ in range(5)]
    assert blocks == [bytes(SECTOR), noise(0), noise(1), noise(2), bytes(SECTOR)]
    assert card.command(12) == 0
    assert card.receive(20) == b"\xff" * 20


def test_nothing_passes_the_cards_end(card):
    assert card.command(17, SECTORS) == card.command(24, 0xFFFF_FFFF) == BAD_PARAMETER
    assert card.command(25, SECTORS - 1) == 0
    assert [card.give_block(0xFC, noise(n)) for n in range(2)] == [ACCEPTED, WRITE_ERROR]
    assert card.command(18, SECTORS - 1) == 0
    assert card.block()[:SECTOR] == noise(0)
    assert card.await_other_than(0xFF) == 0x08


@pytest.mark.parametrize(
    ("device", "reply"), [(0xFE, 0), (0x02, 0), (0xFD, 0xFF), (0xFC, 0xFF), (NO_DEVICE, 0xFF)]
)
def test_only_the_first_slot_answers(card, device, reply):
    card.select(device)
    assert card.command(13) == reply


def test_nextreg_83_turns_the_ports_off(card):
    board_of(card.zx).write_register(0x83, 0xF7)
    assert card.command(13) == 0xFF


def test_a_transfer_goes_on_after_a_deselection(card):
    card.write(7, noise(7))
    assert (card.command(17, 7), card.await_other_than(0xFF)) == (0, 0xFE)
    card.select(NO_DEVICE)
    card.select(FIRST_SLOT)
    assert card.receive(SECTOR) == noise(7)


@pytest.mark.parametrize(("code", "value"), [("IN E,(C) | NOP", 1), ("IN E,(C)", 0)])
def test_a_read_within_16_tstates_gets_the_old_byte(card, code, value):
    card.write(7, bytes(range(256)) * 2)
    assert (card.command(17, 7), card.await_other_than(0xFF)) == (0, 0xFE)
    execute(card.zx, f"{code} | IN A,(C) | NOP | NOP", bc=0xEB)
    assert (card.zx.cpu.e, card.zx.cpu.a) == (0, value)
    assert card.receive()[0] == value + 1


def through_a_state_file(zx, tmp_path):
    zx.save(tmp_path / "x.zxstate")
    return zxemu.open(tmp_path / "x.zxstate", rom=board_of(zx).rom)


@pytest.mark.parametrize(
    "copy",
    [lambda zx, _: zx.fork(), lambda zx, _: pickle.loads(pickle.dumps(zx)), through_a_state_file],
)
def test_a_copy_goes_on_in_mid_transfer_with_a_card_of_its_own(card, copy, tmp_path):
    card.write(9, noise(9))
    assert card.command(24, 10) == 0
    card.send(b"\xfe" + noise(10)[:200])
    twin = Driver(copy(card.zx, tmp_path))
    twin.send(noise(10)[200:] + b"\xff" * 8)
    card.send(bytes(SECTOR - 200) + b"\xff" * 8)
    assert card.read(10) == noise(10)[:200].ljust(SECTOR, b"\0")

    assert (twin.command(18, 9), twin.await_other_than(0xFF)) == (0, 0xFE)
    start(twin.zx, f"{RECEIVE} | HALT", hl=BUFFER, bc=2 * SECTOR + 4)
    twin.zx.run(tstates=50_000)
    third = copy(twin.zx, tmp_path)
    third.run(2)
    got = bytes(third.memory[BUFFER : BUFFER + 2 * SECTOR + 4])
    assert (got[:SECTOR], got[-SECTOR:]) == (noise(9), noise(10))


@pytest.mark.parametrize("seed", range(4))
def test_the_card_recovers_from_random_traffic(card, seed):
    chance = random.Random(seed)
    for _ in range(150):
        index = chance.choice([0, 1, 9, 12, 17, 18, 24, 25, 25, 55, chance.randrange(64)])
        argument = chance.choice([0, 2048, SECTORS - 1, 1 << 30, chance.getrandbits(32)])
        token = bytes([0xFF, chance.choice([0xFC, 0xFD, 0xFE])])
        data = token + chance.randbytes(chance.randrange(700))
        card.send(bytes([0x40 | index]) + argument.to_bytes(4) + data)
        card.receive(chance.randrange(1, 700))
        card.select(chance.choice([FIRST_SLOT] * 8 + [NO_DEVICE]))
    card = Driver(pickle.loads(pickle.dumps(card.zx)))
    card.send(b"\xff" * 600)
    assert (card.command(0), card.command(1, 1 << 30)) == (IDLE, 0)
    card.write(3, noise(seed))
    assert card.read(3) == noise(seed)
