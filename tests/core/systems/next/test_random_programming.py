"""The DMA, the copper, the CTC and the interrupts at work together, programmed at random."""

import random

import pytest

from tests.assembling import start
from tests.core.systems.next import workshop
from tests.core.systems.next.workshop import DOWN, FIXED, PORT, UP, move, wait
from zxemu.machine.machine import board_of

REGISTERS = [0x07, 0x20, 0x22, 0x23, 0x41, 0x60, 0x61, 0x62, 0x63, 0x64, 0x7F]
PORTS = [0x6B, 0x0B, 0x243B, 0x253B, 0x253B, 0x183B, 0x193B, 0x1A3B, 0x1B3B]


def outs(port, values):
    return [f"LD BC,{port}", *(f"LD A,{value} | OUT (C),A" for value in values)]


def random_transfer(chance):
    is_to_port = chance.random() < 0.5
    block = workshop.block(
        chance.randrange(0x8000, 0x8400),
        chance.choice(PORTS) if is_to_port else 0xE000,
        chance.randrange(600),
        chance.choice([UP, DOWN, FIXED]),
        PORT if is_to_port else UP,
        chance.randrange(4),
        chance.choice([0, 0, 1, 3, 40]),
        chance.choice([0x20, workshop.BURST]),
        restarts=chance.random() < 0.1,
    )
    return outs(chance.choice(PORTS[:2]), [*block, workshop.ENABLE])


def busy_next(seed):
    chance, zx, lines = random.Random(seed), workshop.quiet_next(seed & 3), ["again: EI"]
    workshop.use_im_2(zx, dict.fromkeys(range(14), "INC IX | EI | RETI"))
    for _ in range(20):
        number = chance.choice([*REGISTERS, 0xC4, 0xC5, 0xC9, 0xCC, 0xCD])
        lines += random_transfer(chance) if chance.random() < 0.2 else []
        lines += outs(chance.choice(PORTS[2:] if seed & 1 else PORTS[5:]), chance.randbytes(2))
        lines += [*outs(0x243B, [number]), *outs(0x253B, chance.randbytes(1))]
        lines += [f"LD BC,{chance.choice(PORTS)} | IN A,(C) | ADD A,E | LD E,A"]
    start(zx, " | ".join([*lines, "JP {again}"]))
    kinds = (
        lambda: wait(chance.randrange(311), chance.randrange(56)),
        lambda: move(chance.choice(REGISTERS), chance.randrange(256)),
        lambda: 0,
    )
    program = [kind() for kind in chance.choices(kinds, (seed % 3, 8, 8), k=40)]
    workshop.run_copper(zx, *program, mode=chance.randint(1, 3))
    return zx


def outcome(zx, until):
    zx.run(tstates=until - zx.tstates)
    names = "next-dma", "next-copper"
    dma, copper = (board_of(zx).devices[name].save() for name in names)
    registers = [zx.nextregs[number] for number in (*REGISTERS, 0xC8, 0xC9)]
    cpu = zx.cpu.pc, zx.cpu.de, zx.cpu.ix, zx.cpu.r
    return zx.tstates, cpu, bytes(zx.memory[0x8000:]), registers, dma, copper["program"]


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 60))]
)
def test_it_ends_the_same_however_it_is_cut_forked_or_stored(seed, tmp_path):
    zx, until = busy_next(seed), 2 * workshop.FRAME_TICKS + 5000
    whole = outcome(zx.fork(), until)
    stepped = zx.fork()
    stepped.hook(0x7FFF, lambda zx: None)  # which runs it an instruction at a time
    for ticks in random.Random(seed).sample(range(1, 9000), 50):
        zx.run(tstates=ticks)
    zx.save(tmp_path / "a.zxstate")
    loaded = workshop.quiet_next()
    loaded.load(tmp_path / "a.zxstate")
    for twin in (stepped, zx.fork(), loaded, zx):
        assert outcome(twin, until) == whole


@pytest.mark.parametrize("seed", range(6))
def test_noise_in_the_copper_and_the_dma_is_survived(seed):
    chance, zx = random.Random(seed), workshop.quiet_next(3)
    zx.memory[0x9000:0xA000] = chance.randbytes(0x1000)
    start(zx, "again: LD HL,36864 | LD BC,107 | OTIR | LD C,11 | OTIR | JR {again}")
    workshop.run_copper(zx, *(chance.randrange(0x300, 0x8000) for _ in range(1024)))
    zx.run(frames=2)
    assert zx.frame_count == 2
