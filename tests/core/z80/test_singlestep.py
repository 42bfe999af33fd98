"""SingleStepTests/z80: registers, RAM, and the bus in every T-state."""

import functools
import gzip
import json

from tests.core.z80.traced import step_with_cycles, traced_z80
from tests.outside import vectors
from zxemu import Z80
from zxemu.core.z80.state import Cycle

REGISTERS = "pc sp a b c d e f h l i r wz ix iy af_ bc_ de_ hl_ im q iff1 iff2".split()  # noqa: SIM905


@functools.cache
def cases():
    with gzip.open(vectors("singlestep/sample.jsonl.gz")) as lines:
        return [json.loads(line) for line in lines]


def prepare(cpu, case):
    cpu.halted = False
    for name in REGISTERS:
        setattr(cpu, name, case["initial"][name])
    for address, value in case["initial"]["ram"]:
        cpu._z.memory[address] = value
    for port, value, direction in case.get("ports", ()):
        if direction == "r":
            cpu._z.ports[port] = value


def check_state(cpu, case):
    final = case["final"]
    assert {n: getattr(cpu, n) for n in REGISTERS} == {n: final[n] for n in REGISTERS}, case["name"]
    assert [[a, cpu.memory[a]] for a, _ in final["ram"]] == final["ram"], case["name"]
    assert (cpu._z.int_refused_at == cpu.tstates) >= final["ei"], case["name"]
    assert (cpu._z.iff2_copied_at == cpu.tstates) == final["p"], case["name"]


def pins(cycles, i, r):
    """The cycles as the vectors have them: [address, data, "rwmi"] for each T-state."""
    for kind, address, value, _, tstates in cycles:
        quiet = [address, None, "----"]
        if kind == Cycle.FETCH:
            refresh = i << 8 | r
            r = r & 0x80 | r + 1 & 0x7F
            yield from (quiet, [address, None, "r-m-"])
            yield from ([refresh, value, "----"], [refresh, None, "----"])
        else:
            yield from {
                Cycle.READ: (quiet, [address, None, "r-m-"], [address, value, "----"]),
                Cycle.WRITE: (quiet, [address, value, "-wm-"], quiet),
                Cycle.PORT_IN: (quiet, quiet, [address, None, "r--i"], [address, value, "----"]),
                Cycle.PORT_OUT: (quiet, quiet, [address, value, "-w-i"], quiet),
                Cycle.IDLE: (quiet,) * tstates,
            }[kind]


def test_registers_memory_and_time():
    cpu = Z80()
    for case in cases():
        prepare(cpu, case)
        assert cpu.step() == len(case["cycles"]), case["name"]
        check_state(cpu, case)
    assert len(cases()) == 1604 * 50


def test_bus_in_every_tstate():
    cpu = traced_z80()
    for case in cases():
        prepare(cpu, case)
        cycles = step_with_cycles(cpu)
        seen = list(pins(cycles, case["initial"]["i"], case["initial"]["r"]))
        assert seen == case["cycles"], case["name"]
        check_state(cpu, case)
