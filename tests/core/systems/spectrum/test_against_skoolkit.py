"""SkoolKit's contended simulator, as an independent check that needs no outside files."""

import random

import pytest
from skoolkit.ccmiosimulator import CCMIOSimulator

import zxemu

# Indices in its `registers`.
BYTES = {"a": 0, "f": 1, "b": 2, "c": 3, "d": 4, "e": 5, "h": 6, "l": 7, "i": 14, "r": 15}
PAIRS = {"ix": 8, "iy": 10, "af_": 16, "bc_": 18, "de_": 20, "hl_": 22}
SP, PC, T, IFF, IM, HALT, MEMPTR = 12, 24, 25, 26, 27, 28, 29
UNDOCUMENTED_FLAGS = 0x28  # it has no Q, and older flags for the repeating instructions


def copy_registers(cpu, peer):
    for name, index in BYTES.items():
        peer.registers[index] = getattr(cpu, name)
    for name, index in PAIRS.items():
        peer.registers[index], peer.registers[index + 1] = divmod(getattr(cpu, name), 256)
    for index, value in ((SP, cpu.sp), (PC, cpu.pc), (IFF, cpu.iff1), (IM, cpu.im), (HALT, 0)):
        peer.registers[index] = int(value)
    peer.registers[MEMPTR] = cpu.wz


def random_instruction(chance):
    while True:
        prefix = chance.choice(["", "", "CB", "ED", "DD", "FD", "DDCB", "FDCB"])
        code = bytes.fromhex(prefix) + chance.randbytes(3)
        opcode = code[len(prefix) // 2]
        is_repeating_out = prefix == "ED" and opcode in (0xB3, 0xBB)  # there we follow Fuse
        is_halt_or_prefix = prefix in ("", "DD", "FD") and opcode in (0x76, 0xDD, 0xED, 0xFD)
        if not (is_repeating_out or is_halt_or_prefix):
            return code


@pytest.mark.parametrize("seed", range(4))
def test_random_instructions_in_contended_memory(seed):
    chance = random.Random(seed)
    zx = zxemu.Machine("48k", printer=False)
    zx.memory[0x4000:] = chance.randbytes(0xC000)
    peer, cpu, delayed = CCMIOSimulator(bytearray(zx.memory)), zx.cpu, 0
    for _ in range(4000):
        code, pc = random_instruction(chance), chance.randrange(0x4000, 0x8010)
        for name in ("bc", "de", "hl", "ix", "iy", "sp", "af"):
            setattr(cpu, name, chance.randrange(0x3F00, 0xA000))
        cpu.pc, cpu.i, cpu.iff1, cpu.iff2 = pc, chance.choice([0x3F, 0x40]), 0, 0
        zx.memory[pc : pc + len(code)] = peer.memory[pc : pc + len(code)] = code
        copy_registers(cpu, peer)
        zx.frame_tstates = peer.registers[T] = before = chance.randrange(14000, 57500)

        tstates = zx.step()
        peer.run(pc)
        if code[0] in (0xDD, 0xFD) and peer.registers[PC] == pc + 1 != cpu.pc:
            peer.run(pc + 1)  # it takes a prefix that does nothing as an instruction
        assert tstates == peer.registers[T] - before, f"{code.hex()} at {pc:04X}, T={before}"
        delayed += tstates > 23

        opcodes = code.lstrip(b"\xdd\xfd")
        if opcodes[0] == 0xDB or (opcodes[0] == 0xED and opcodes[1] & 0xC7 in (0x40, 0x82)):
            peer.memory[0x4000:] = zx.memory[0x4000:]  # it has no floating bus to read
            continue
        cpu.f, peer.registers[1] = (f & ~UNDOCUMENTED_FLAGS for f in (cpu.f, peer.registers[1]))
        assert {name: getattr(cpu, name) for name in BYTES} == {
            name: peer.registers[index] for name, index in BYTES.items()
        }, code.hex()
        assert (cpu.pc, cpu.sp) == (peer.registers[PC], peer.registers[SP]), code.hex()
    assert zx.memory[:] == bytes(peer.memory)
    assert delayed > 400


def test_a_basic_loop_ends_in_the_same_state(zx):
    zx.basic.enter("10 FOR i=1 TO 1e6: LET x=SIN i*SQR i: PRINT AT 0,0;x: NEXT i")
    zx.basic.enter("RUN")
    zx.run(frames=10)
    zx.run(tstates=1000)
    peer = CCMIOSimulator(bytearray(zx.memory))
    copy_registers(zx.cpu, peer)
    peer.registers[T] = start = zx.frame_tstates
    before, stop_at = zx.tstates, 0x1B76  # STMT-RET

    for _ in range(300):
        zx.run_until(pc=stop_at)
        peer.run(peer.registers[PC], stop_at, True)

    assert zx.tstates - before == peer.registers[T] - start > 100 * 69888
    ours, theirs = bytearray(zx.memory), bytearray(peer.memory)
    variables_end = int.from_bytes(ours[0x5C59:0x5C5B], "little")
    assert ours[:variables_end] == theirs[:variables_end]
