"""`zxemu.Z80`, and what the vectors leave out: interrupts. Expected values follow redcode/Z80."""

import pickle

import pytest

from tests.assembling import start
from zxemu import Z80, ZxError

PARITY = 0x04


def running(source, **registers):
    cpu = Z80()
    start(cpu, source, **{"sp": 0xF000, **registers})
    return cpu


def pushed(cpu):
    return int.from_bytes(cpu.memory[cpu.sp : cpu.sp + 2], "little")


@pytest.mark.parametrize(
    ("mode", "vector", "tstates", "target"),
    [(0, 0xFF, 13, 0x38), (0, 0xD7, 13, 0x10), (1, 0x00, 13, 0x38), (2, 0x35, 19, 0x1234)],
)
def test_int_in_each_mode(mode, vector, tstates, target):
    cpu = running("NOP", im=mode, i=0x90, r=0x7F, iff1=1, iff2=1, q=0xFF)
    cpu.memory[0x9035:0x9037] = b"\x34\x12"
    cpu.interrupt(vector=vector)
    assert cpu.step() == tstates
    assert (cpu.pc, cpu.wz, pushed(cpu)) == (target, target, 0x8000)
    assert (cpu.iff1, cpu.iff2, cpu.r, cpu.q) == (0, 0, 0, 0)


def test_nmi_keeps_iff2_and_two_are_an_instruction_apart():
    cpu = running("NOP", iff1=1, iff2=1)
    cpu.nmi()
    assert (cpu.step(), cpu.pc, cpu.iff1, cpu.iff2) == (11, 0x66, 0, 1)
    cpu.nmi()
    assert (cpu.step(), cpu.pc) == (4, 0x67)
    assert (cpu.step(), cpu.pc) == (11, 0x66)


def test_int_waits_for_the_instruction_after_every_ei():
    cpu = running("EI | EI | NOP | NOP", im=1)
    cpu.interrupt()
    assert [cpu.step() for _ in range(4)] == [4, 4, 4, 13]
    assert pushed(cpu) == 0x8003


def test_int_waits_after_a_retn_that_enables_it():
    cpu = running("RETN", im=1, iff2=1)
    cpu.interrupt()
    assert [cpu.step() for _ in range(3)] == [14, 4, 13]


def test_halt_refreshes_and_returns_to_the_next_instruction():
    cpu = running("HALT", im=1, iff1=1, r=0)
    cpu.run(tstates=401)
    assert (cpu.tstates, cpu.r, cpu.halted, cpu.pc) == (404, 101, True, 0x8001)
    cpu.interrupt()
    cpu.step()
    assert (cpu.halted, pushed(cpu)) == (False, 0x8001)


@pytest.mark.parametrize("load", ["LD A,I", "LD A,R"])
def test_int_straight_after_reading_iff2_clears_parity(load):
    cpu = running(load, im=1, iff1=1, iff2=1)
    cpu.step()
    assert cpu.f & PARITY
    cpu.interrupt()
    cpu.step()
    assert not cpu.f & PARITY


def test_a_chain_of_prefixes_is_one_instruction():
    cpu = running("DEFB $DD,$FD,$DD,$FD | LD HL,$1234")
    assert (cpu.step(), cpu.iy, cpu.ix, cpu.hl) == (26, 0x1234, 0, 0)


def test_memory_full_of_prefixes_takes_time_and_no_interrupt():
    cpu = Z80()
    cpu.memory[:] = b"\xdd" * 0x10000
    cpu.step()
    cpu.iff1 = 1
    cpu.interrupt()
    cpu.nmi()
    cpu.run(tstates=1_000_000)
    assert (cpu.sp, cpu.iff1) == (0xFFFF, 1)


def test_ports_say_what_is_read():
    cpu = running("IN A,($FE) | IN B,(C)", a=0x12, bc=0x3456)
    cpu.ports[0x12FE], cpu.ports[0x3456] = 7, 9
    cpu.run(tstates=23)
    assert (cpu.a, cpu.b, cpu.tstates) == (7, 9, 23)


def test_a_pickle_is_exact():
    cpu = running("EI | INC A | INC A", im=1, a=1)
    cpu.interrupt()
    cpu.step()
    twin = pickle.loads(pickle.dumps(cpu))
    assert [twin.step(), twin.step(), twin.a, twin.tstates] == [4, 13, 2, 21]


@pytest.mark.parametrize(("name", "value"), [("a", 256), ("hl", -1), ("im", 3), ("pc", 1.5)])
def test_a_value_that_does_not_fit_is_refused(name, value):
    with pytest.raises(ZxError, match=name):
        setattr(Z80(), name, value)


def test_a_misspelt_register_is_refused():
    with pytest.raises(AttributeError):
        Z80().HL = 1
