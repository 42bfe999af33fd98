"""Hidden numbers against the ROMs' own conversion, run in SkoolKit's simulator."""

import random

import pytest
from skoolkit.simulator import Simulator
from skoolkit.simutils import PC, SP, A, IYh, IYl

from tests.basic.roms import rom
from zxemu.basic import DIALECTS
from zxemu.basic.numbers import literal_bytes, number_value, value_bytes

TEXT, CALCULATOR_STACK, MACHINE_STACK, FINISHED = 0x7000, 0x7200, 0x7F00, 0x7F80
# DEC-TO-FP, IY, and the system variables CH_ADD, STKEND and MEM.
ROUTINES = {
    "48k": (0x2C9B, 0x5C3A, 0x5C5D, 0x5C65, 0x5C68),
    "ts2068": (0x3059, 0x5C3A, 0x5C5D, 0x5C65, 0x5C68),
    "zx81": (0x14D9, 0x4000, 0x4016, 0x401C, 0x401F),
}
MEMBOT = {"48k": 0x5C92, "ts2068": 0x5C92, "zx81": 0x405D}
EDGES = """0 1 0.5 .5 .25 .1 1. 1.0 0.0 007 65535 65536 65535.5 1E4 1E5 6553.5E1 0E9 0E-9 1E+2 1E38
1.7E38 1.8E38 1E39 1E63 1E64 1E-38 3E-39 2E-39 1E-39 1E-63 1E-64 1E200 4294967295 4294967297
99999999999999999999 .000000000000000000000000000000000000000000001 3.14159265358979"""


def rom_conversion(name):
    entry, iy, ch_add, stkend, mem = ROUTINES[name]
    memory, codes = list(rom(name).ljust(0x10000, b"\0")), DIALECTS[name].codes
    simulator = Simulator(memory)

    def convert(literal):
        text = [codes[character] for character in literal + ";"]
        memory[TEXT : TEXT + len(text)] = text
        pointers = {
            ch_add: TEXT,
            stkend: CALCULATOR_STACK,
            mem: MEMBOT[name],
            MACHINE_STACK: FINISHED,
        }
        for address, value in pointers.items():
            memory[address : address + 2] = value.to_bytes(2, "little")
        registers = {A: text[0], IYh: iy >> 8, IYl: iy & 0xFF, SP: MACHINE_STACK, PC: entry}
        for register, value in registers.items():
            simulator.registers[register] = value
        while simulator.registers[PC] not in (FINISHED, 0x0008):
            simulator.run()
        is_error = simulator.registers[PC] == 0x0008
        return None if is_error else bytes(memory[CALCULATOR_STACK : CALCULATOR_STACK + 5])

    return convert


def random_literals(count):
    chance = random.Random(1982)

    def digits(most):
        return "".join(chance.choices("0123456789", k=chance.randint(1, most)))

    for _ in range(count):
        power = f"E{chance.choice(['', '+', '-'])}{chance.randint(0, 40)}"
        yield digits(7) + chance.choice(["", "." + digits(6)]) + chance.choice(["", power])


def ours(literal, name):
    try:
        return literal_bytes(literal, DIALECTS[name])
    except OverflowError:
        return None


@pytest.mark.parametrize("name", ROUTINES)
@pytest.mark.parametrize("count", [100, pytest.param(3000, marks=pytest.mark.slow)])
def test_literals_convert_as_in_the_rom(name, count):
    convert = rom_conversion(name)
    literals = [*EDGES.split(), *random_literals(count)]
    assert {n: ours(n, name) for n in literals} == {n: convert(n) for n in literals}


def test_a_half_comes_out_short():
    assert literal_bytes("0.5", DIALECTS["48k"]).hex() == "7f7fffffff"


@pytest.mark.parametrize(
    ("value", "stored"),
    [(0, "0000000000"), (-1, "00ffffff00"), (0.5, "8000000000"), (-65536, "9180000000")],
)
def test_values_as_the_manual_stores_them(value, stored):
    assert value_bytes(value, DIALECTS["48k"]).hex() == stored
    assert number_value(bytes.fromhex(stored)) == value
