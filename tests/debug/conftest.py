import pytest

ORIGIN = 0x6000


@pytest.fixture
def code(zx):
    """Put hex at 6000, which every model has as RAM, and point the CPU at it with no interrupts."""

    def put(digits, address=ORIGIN):
        data = bytes.fromhex(digits)
        zx.memory[address : address + len(data)] = data
        zx.cpu.pc, zx.cpu.iff1, zx.cpu.halted = address, False, False

    return put
