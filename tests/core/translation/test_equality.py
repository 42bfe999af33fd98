"""Translated code gives the interpreter's state, picture and sound, wherever a run is cut."""

import random

import numpy as np
import pytest

import zxemu
from tests.assembling import assemble, execute
from zxemu.board.devices.translator import Translator
from zxemu.debug import disassemble
from zxemu.formats.snapshot.contents import Cartridge, Chunk
from zxemu.launch import snapshots
from zxemu.machine.machine import board_of
from zxemu.models import MODELS

SPECTRUMS = [name for name, model in MODELS.items() if model.ula]
PREFIXES = (b"", b"\xcb", b"\xed", b"\xdd", b"\xfd", b"\xdd\xcb\x05")
_ADDRESSES, _NOPS = np.arange(0x4000), np.zeros(0x4000, np.uint8)


def every_instruction(chance):
    """A ROM of each opcode with random operands, shuffled. Jumps and calls stay among them."""
    codes = [prefix + bytes([opcode]) for prefix in PREFIXES for opcode in range(256)]
    found = [disassemble(code + chance.randbytes(3))[0] for code in codes]
    instructions = [each for each in found if "DEFB" not in each.text or chance.random() < 0.1]
    chance.shuffle(instructions)
    rom, starts, jumps = bytearray(assemble("INC IY | RET", 0).ljust(8, b"\0") * 16), [], []
    rom[0x38:0x3A] = assemble("EI | RET")
    for instruction in instructions:
        starts.append(len(rom))
        rom += instruction.code
        if instruction.text[:3] in ("JP ", "CAL") and len(instruction.code) == 3:
            jumps.append(len(rom) - 2)
    for place in jumps:
        rom[place : place + 2] = chance.choice(starts).to_bytes(2, "little")
    table = b"".join(start.to_bytes(2, "little") for start in starts[::8])
    return bytes(rom + b"\xc9" + table).ljust(0x4000, b"\0"), starts[::8]


ROM, STARTS = every_instruction(random.Random(1))
OTHER_ROM = assemble("INC A | OUT (254),A | RET", 0).ljust(8, b"\0").ljust(0x4000, b"\xc9")


def pair(model, **options):
    """The same machine, with and without its ROMs translated."""
    plain, fast = (zxemu.Machine(model, translate=each, **options) for each in (False, True))
    return plain, fast, board_of(fast).device(Translator)


def outcome(zx):
    board = board_of(zx)
    return snapshots.capture(board), board.picture().tobytes(), board.sound().tobytes()


def stir(zx, seed):
    """Random registers and a stack full of places in the ROM. I often brings snow."""
    chance = random.Random(seed)
    for name in ("af", "bc", "de", "hl", "ix", "iy"):
        setattr(zx.cpu, name, chance.randrange(0x10000))
    returns = b"".join(chance.choice(STARTS).to_bytes(2, "little") for _ in range(256))
    zx.memory[0x4000:] = returns * 96
    zx.cpu.pc, zx.cpu.sp = chance.choice(STARTS), chance.randrange(0x2100, 0x8000) * 2
    zx.cpu.i, zx.cpu.halted = chance.choice([0x3F, 0x3F, 0x80, 0x40, 0xC0]), False
    zx.run(tstates=chance.choice([1, 700, 3000, 20_000, 20_000]) + chance.randrange(500))


def with_roms(model, **options):
    sizes = {"128k": 2, "plus2": 2, "plus2a": 4, "plus3": 4, "pentagon": 3}
    roms = [ROM, OTHER_ROM, ROM, ROM][: sizes.get(model, 1)]
    exrom = ROM[:0x2000][::-1] * (model == "ts2068")
    plain, fast, translator = pair(model, rom=b"".join(roms) + exrom, **options)
    for number, rom in enumerate(roms):
        if rom is ROM:
            translator.wait_for(number)
    return plain, fast


@pytest.mark.parametrize("model", SPECTRUMS)
@pytest.mark.parametrize("late_timing", [False, True])
def test_every_instruction_from_random_states(model, late_timing):
    machines = with_roms(model, late_timing=late_timing)
    for seed in range(1200):
        for zx in machines:
            if seed % 8 == 0:
                zx.reset()  # random OUTs soon lock the paging
            stir(zx, seed)
        plain, fast = machines
        assert (repr(fast.cpu), fast.tstates) == (repr(plain.cpu), plain.tstates), seed
        if seed % 100 == 99:
            assert outcome(fast) == outcome(plain), seed


def test_the_translation_is_what_runs_and_a_cartridge_in_its_place_ends_that():
    """With the ROM's bytes swapped behind its back, translated code goes on as they were."""
    plain, fast = with_roms("tc2048")
    for zx in (plain, fast):
        board_of(zx).write_at(board_of(zx).read_locations(_ADDRESSES), _NOPS)
        zx.cpu.pc, zx.cpu.iy = 8, 0
        zx.run(tstates=2000)
    assert (plain.cpu.iy, fast.cpu.iy > 0) == (0, True)
    board_of(fast).insert_cartridge(Cartridge(home={0: Chunk(bytes(0x2000), False)}))
    fast.cpu.pc, fast.cpu.iy = 8, 0
    fast.run(tstates=2000)
    assert fast.cpu.iy == 0


def test_translated_code_stops_where_a_beta_128_pages_in():
    basic = assemble("JP 15600", 0).ljust(15600, b"\xff") + assemble("INC B") * 32 + b"\x76"
    dos = bytes(0x3D00) + assemble("LD C,7 | HALT")
    rom = b"".join(each.ljust(0x4000, b"\xff") for each in (basic, basic, dos))
    _, zx, translator = pair("pentagon", rom=rom)
    translator.wait_for(1)
    execute(zx, "OUT (C),A", bc=0x7FFD, a=0x10)
    zx.cpu.pc = zx.cpu.bc = 0
    zx.run(tstates=5000)
    assert (zx.cpu.b, zx.cpu.c) == (0x3D00 - 15600, 7)


def test_the_debugger_sees_every_instruction():
    hits = []
    for zx in with_roms("48k"):
        with zx.hook(STARTS[3], lambda _: None) as hook, zx.debug.profile() as profile:
            for seed in range(40):
                stir(zx, seed)
        zx.run(frames=2)
        hits.append((hook.hits, profile.addresses, outcome(zx)))
    assert hits[0] == hits[1]
    assert hits[0][0] > 0


PROGRAM = """
10 DIM a$(4,9): FOR i=1 TO 40: BORDER i-8*INT (i/8): PLOT 128+90*SIN i,88+80*COS i: DRAW 9,5,1
20 LET a$(1+RND*3)=STR$ (SQR i*LN i): PRINT INK 2;a$(2);: BEEP .002,i
30 POKE 23692,255: NEXT i: GO TO 10
RUN"""


@pytest.mark.parametrize(
    "model",
    [
        "48k",
        *(pytest.param(name, marks=pytest.mark.slow) for name in SPECTRUMS if name != "48k"),
    ],
)
def test_basic_under_the_real_roms(model):
    plain, fast, translator = pair(model)
    for number in range(max(len(board_of(fast).rom) >> 14, 1)):
        translator.wait_for(number)
    for zx in (plain, fast):
        zx.basic.enter(PROGRAM)
    chance = random.Random(0)
    for _ in range(60):
        tstates = chance.randrange(2_000_000)
        for zx in (plain, fast):
            zx.run(tstates=tstates)
        assert outcome(fast) == outcome(plain)
    assert fast.basic.line in (10, 20, 30)
    assert fast.basic.variables["i"] > 1


def test_a_recording_plays_the_same(tmp_path):
    plain, fast, _ = pair("48k")
    plain.basic.enter(PROGRAM)
    with plain.record(file := tmp_path / "a.rzx"):
        plain.run(frames=300)
        plain.press("BREAK", frames=10)
        plain.run(frames=10)
    for zx in (plain, fast):
        zx.load(file)
    board_of(fast).device(Translator).wait_for(0)
    chance = random.Random(0)
    while not plain.replay.finished:
        tstates = chance.randrange(1_000_000)
        for zx in (plain, fast):
            zx.run(tstates=tstates)
        assert outcome(fast) == outcome(plain)
    assert "BREAK" in fast.screen.text()
    assert board_of(fast).z.translations[0]
