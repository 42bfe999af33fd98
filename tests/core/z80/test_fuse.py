"""Fuse's CPU tests: the final state, and every bus event at its T-state."""

import json

from tests.blank import blank
from tests.core.z80.traced import step_with_cycles, traced_z80
from tests.outside import vectors
from zxemu.core.z80.state import Cycle

PAIRS = ("af", "bc", "de", "hl", "af_", "bc_", "de_", "hl_", "ix", "iy", "sp", "pc", "wz")
OTHERS = ("i", "r", "iff1", "iff2", "im", "halted")
FILLED = bytes.fromhex("DEADBEEF") * 0x4000
PORTS = bytes(port >> 8 for port in range(0x10000))
FIRST_CONTENDED_TSTATE = 14335


def read_cases(name):
    for text in vectors(f"fuse/{name}").read_text().strip().split("\n\n"):
        title, *lines = text.strip().split("\n")
        events = [line.split() for line in lines if line.startswith(" ")]
        pairs, others, *memory = (line.split() for line in lines[len(events) :])
        values = [int(value, 16) for value in pairs + others[:-1]]
        registers = dict(zip(PAIRS + OTHERS, values, strict=True))
        runs = {int(run[0], 16): bytes.fromhex("".join(run[1:-1])) for run in memory if run[1:]}
        yield title, events, registers, int(others[-1]), runs


def all_cases():
    return list(zip(read_cases("tests.in"), read_cases("tests.expected"), strict=True))


def events_of(cycles):
    previous = None
    for kind, address, value, start, tstates in cycles:
        if kind == Cycle.IDLE:
            if previous == Cycle.FETCH:  # Fuse has R already incremented on the bus
                address = address & 0xFF80 | address + 1 & 0x7F
            yield from ((start + offset, "MC", address) for offset in range(tstates))
        elif kind in (Cycle.PORT_IN, Cycle.PORT_OUT):
            yield start + 1, "PR" if kind == Cycle.PORT_IN else "PW", address, value
        else:
            yield start, "MC", address
            yield start + tstates, "MW" if kind == Cycle.WRITE else "MR", address, value
        previous = kind


def test_every_case():
    known = json.loads(vectors("fuse/disagreements.json").read_text())
    cases = all_cases()
    for (title, _, registers, tstates, memory), (_, events, final, final_tstates, changed) in cases:
        cpu = traced_z80()
        cpu._z.memory[:], cpu._z.ports[:] = memoryview(FILLED), memoryview(PORTS)
        for name, value in registers.items():
            setattr(cpu, name, value)
        for address, data in memory.items():
            cpu.memory[address : address + len(data)] = data
        expected_memory = bytearray(cpu._z.memory)
        for address, data in changed.items():
            expected_memory[address : address + len(data)] = data
        for name, values in known["final_state"].get(title, {}).items():
            final[{"MEMPTR": "wz"}.get(name, name.lower())] = int(values["singlestep_model"], 16)

        seen = []
        while cpu.tstates < tstates:
            seen += events_of(step_with_cycles(cpu))

        expected = [(int(t), kind, *(int(n, 16) for n in rest)) for t, kind, *rest in events]
        expected = [event for event in expected if event[1] != "PC"]  # a bare CPU has no ULA
        if title in known["no_MR_event_for_untaken_displacement"]:
            unlogged = [event for event in seen if event not in expected]
            assert [event[1] for event in unlogged] == ["MR"], title
            seen.remove(unlogged[0])
        assert seen == expected, title
        assert {name: getattr(cpu, name) for name in final} == final, title
        assert cpu.tstates == final_tstates, title
        assert bytes(cpu._z.memory) == expected_memory, title
    assert len(cases) == 1356


def delay_of(events, start):
    """What a 48K adds, if it contends at Fuse's port (PC) and memory (MC) contention events."""
    delay = 0
    for tstate, kind, address, *_ in events:
        if kind == "PC" or (kind == "MC" and int(address, 16) & 0xC000 == 0x4000):
            phase = (start + int(tstate) + delay - FIRST_CONTENDED_TSTATE) % 224
            delay += (6, 5, 4, 3, 2, 1, 0, 0)[phase % 8] if phase < 128 else 0
    return delay


def test_a_48k_contends_ports_where_fuse_logs_it():
    patterns = set()
    for (title, _, registers, _, memory), (_, events, _, final_tstates, _) in all_cases():
        accesses = [(kind, int(port, 16)) for _, kind, port, *_ in events if kind in ("PR", "PW")]
        if not accesses:
            continue
        patterns |= {(kind, port & 0xC000 == 0x4000, port & 1) for kind, port in accesses}
        for start in range(FIRST_CONTENDED_TSTATE, FIRST_CONTENDED_TSTATE + 8):
            zx = blank("48k", memory[0])
            for name, value in registers.items():
                setattr(zx.cpu, name, value)
            zx.frame_tstates = start
            for _ in accesses:  # a block instruction makes one at each step
                zx.step()
            assert zx.frame_tstates - start == final_tstates + delay_of(events, start), title
    assert len(patterns) == 8  # in and out, of odd and even ports, contended and not
