"""The translator's own small decoder, against the CPU itself."""

import random

import zxemu
from tests.assembling import assemble
from zxemu.core.translation.flow import decode, find_entries

PREFIXES = (b"", b"\xcb", b"\xed", b"\xdd", b"\xfd", b"\xdd\xcb\x05")


def test_the_cpu_goes_only_where_the_decoder_allows():
    cpu, chance = zxemu.Z80(), random.Random(0)
    for code in (prefix + bytes([opcode]) for prefix in PREFIXES for opcode in range(256)):
        rom = bytes(0x100) + code + chance.randbytes(4)
        if instruction := decode(rom, 0x100):
            went = set()
            for flags, bc in ((0, 0x0101), (0xFF, 1), (0, 0x0202)):
                cpu.memory[: len(rom)], cpu.halted = rom, False
                cpu.pc, cpu.f, cpu.bc, cpu.a = 0x100, flags, bc, 7
                cpu.sp = cpu.hl = cpu.de = cpu.ix = cpu.iy = 0x9000
                cpu.memory[0x9000:0x9002] = b"\x00\x90"
                cpu.step()
                went.add(cpu.pc)
            allowed = {instruction.end} if instruction.may_go_on else set()
            if instruction.may_jump:
                allowed.add(0x9000 if instruction.target is None else instruction.target)
            assert went == allowed, code.hex()
        else:
            assert code[0] in (0xDD, 0xFD) and rom[0x101] in (0xDD, 0xED, 0xFD)


def test_routines_are_found_from_restarts_and_tables():
    code = assemble("CALL 300 | JR NZ,{on} | NOP | on: JP (HL)", 0).ljust(300, b"\xff")
    rom = (code + assemble("RET | LD A,1 | RET | DEFW 301", 300)).ljust(0x4000, b"\xff")
    assert find_entries(rom).likely >= {0, 3, 6, 300, 301}
    assert len(find_entries(bytes(0x4000)).likely) == 0
