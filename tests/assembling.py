"""Machine code for tests, by SkoolKit's assembler, so that no other program is needed."""

import re

from skoolkit.z80 import Assembler

_ASSEMBLER = Assembler()


def assemble(source, origin=0x8000):
    """Statements are parted by `|` or new lines. `name:` is a label, and `{name}` its address."""
    statements = re.split(r"[|\n]", re.sub(";.*", "", source))
    names, labels = re.findall(r"(\w+):", source), {}
    for _pass in range(2):
        code = b""
        for statement in statements:
            label, _, instruction = statement.rpartition(":")
            labels[label.strip()] = address = origin + len(code)
            if instruction.strip():
                known = dict.fromkeys(names, address) | labels
                data = _ASSEMBLER.assemble(instruction.strip().format_map(known), address)
                assert data, f"cannot assemble {instruction!r}"
                code += bytes(data)
    return code


def start(zx, source, origin=0x8000, **registers):
    """Put the code in memory and point the CPU at it, with interrupts off."""
    code = assemble(source, origin)
    zx.memory[origin : origin + len(code)] = code
    cpu = getattr(zx, "cpu", zx)  # a bare Z80 is its own
    for name, value in {"pc": origin, "iff1": 0, "iff2": 0, "halted": 0, **registers}.items():
        setattr(cpu, name, value)


def execute(zx, source, origin=0x8000, at=None, **registers):
    """Run the code to its end, from a given T-state of the frame. Returns the time it took."""
    start(zx, source, origin, **registers)
    if at is not None:
        zx.frame_tstates = at
    before = zx.tstates
    zx.run_until(pc=origin + len(assemble(source, origin)), timeout=10)
    return zx.tstates - before


def read_port(zx, port, at=None):
    execute(zx, "IN A,(C)", code_address(zx), at, bc=port)
    return zx.cpu.a


def write_port(zx, port, value, at=None):
    execute(zx, "OUT (C),A", code_address(zx), at, bc=port, a=value)


def code_address(zx):
    return 0x7F00 if zx.model in ("16k", "zx80", "zx81") else 0x8000
