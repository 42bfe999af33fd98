"""The NextRegs' ports, resets, state files, and guests that do anything at all."""

import json
import pickle
import random

import pytest

import zxemu
from tests.assembling import execute, read_port, start, write_port
from tests.blank import blank
from tests.board.test_damaged_states import damage, opens, paths_in, saved
from zxemu.launch import snapshots
from zxemu.machine.machine import board_of

PORTS = [0x7FFD, 0x1FFD, 0xDFFD, 0xEFF7, 0x123B, 0x243B, 0x253B, 0x303B, 0x183B, 0xFFFD, 0xBFFD]
PORTS += [0xE3, 0xE7, 0xEB, 0x57, 0x5B, 0x6B, 0x0B, 0x3F, 0xBF, 0xFE, 0xFF, 0xBF3B, 0xFF3B]


def test_two_ports_reach_the_registers():
    zx = blank("next")
    for number, written, read in ((0x7F, 0x5A, 0x5A), (0x12, 0xFF, 0x7F), (0, 1, 10), (4, 9, 0)):
        write_port(zx, 0x243B, number)
        write_port(zx, 0x253B, written)
        assert (read_port(zx, 0x243B), read_port(zx, 0x253B)) == (number, read)


@pytest.mark.parametrize(("kind", "user_byte", "rom"), [(1, 0x5A, 2), (2, 0xFF, 0)])
def test_a_soft_reset_keeps_what_a_hard_one_does_not(kind, user_byte, rom):
    zx = blank("next")
    for number, value in {7: 3, 0x14: 0, 0x56: 40, 0x7F: 0x5A, 0x8C: 0x02, 0xB8: 0}.items():
        zx.nextregs[number] = value
    write_port(zx, 0x7FFD, 0x37)
    start(zx, f"DEFB $ED,$91,2,{kind}")
    zx.step()
    assert (zx.cpu.pc, zx.paging.rom, zx.paging.locked, zx.memory[0x8000]) == (0, rom, False, 0xED)
    expected = {2: kind, 7: 0, 0x14: 0xE3, 0x56: 0, 0x7F: user_byte, 0xB8: 0x83}
    assert {number: zx.nextregs[number] for number in expected} == expected


def test_a_soft_reset_turns_the_ports_on_only_if_asked_to():
    zx = blank("next")
    for mode, enables in ((0x00, 0x12), (0x80, 0xFF)):
        zx.nextregs[0x82], zx.nextregs[0x85], zx.nextregs[2] = 0x12, mode, 1
        assert zx.nextregs[0x82] == enables


def test_the_timing_can_be_locked():
    zx = blank("next")
    for value, expected in ((0x90, 0x13), (0x08, 0x1B), (0xA0, 0x1B), (0x08, 0x13), (0xA0, 0x23)):
        zx.nextregs[3] = value
        assert zx.nextregs[3] == expected


def test_nextreg_c0_shows_the_interrupt_mode():
    zx = blank("next")
    execute(zx, "IM 2")
    assert zx.nextregs[0xC0] == 4


def random_code(chance, size_bytes):
    """Much of it writes NextRegs and ports. It never resets, or halts for good."""
    code = b""
    while len(code) < size_bytes:
        number, value = chance.randbytes(2)
        value &= 0xFC if number == 2 else 0xFF
        port = b"\x01" + chance.choice(PORTS).to_bytes(2, "little")
        anything = chance.randbytes(2).replace(b"\x76", b"\xfb")
        writes = [bytes([0xED, 0x91, number, value]), port + bytes([0x3E, value, 0xED, 0x79])]
        code += chance.choice([*writes, *writes, port + b"\xed\x78", anything])
    return code[:size_bytes]


def random_guest(seed):
    chance = random.Random(seed)
    code = random_code(chance, 0x2000)
    zx = zxemu.Machine("next", rom=code * 10)
    for bank in zx.banks.values():
        bank[:] = code * 2
    zx.nextregs[0x82] = zx.nextregs[0x83] = 0xFF
    for _ in range(40):  # a jump gets it out of any loop
        zx.cpu.pc, zx.cpu.halted = chance.randrange(0x10000), False
        zx.run(tstates=30_000)
    return zx


def outcome(zx):
    return snapshots.capture(board_of(zx)), zx.paging.slots, board_of(zx).cpu_tstates


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 30))]
)
def test_a_random_guest_goes_on_alike_when_saved_copied_or_stepped(seed, tmp_path):
    zx = random_guest(seed)
    zx.save(tmp_path / "guest.zxstate")
    loaded, stepped = zx.fork(), zx.fork()
    loaded.reset()
    loaded.load(tmp_path / "guest.zxstate")
    stepped.debug.profile()
    twins = {"loaded": loaded, "stepped": stepped, "pickled": pickle.loads(pickle.dumps(zx))}
    for each in (zx, *twins.values()):
        each.run(frames=2)
    expected = outcome(zx)
    assert [name for name, twin in twins.items() if outcome(twin) != expected] == []


@pytest.mark.slow
def test_any_damage_to_the_cores_sections_is_refused_or_harmless(tmp_path):
    zx, chance, verdicts = blank("next"), random.Random(0), set()
    text = saved(zx, tmp_path)
    own = {"next", "next-paging", "next-nmi"}
    for path in 4 * [path for path in paths_in(json.loads(text)) if own & set(path)]:
        state = json.loads(text)
        damage(state, path, chance)
        verdicts.add(opens(zx, state, tmp_path))
    assert verdicts == {True, False}
