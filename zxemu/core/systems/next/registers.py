"""The NextRegs as a store of bytes. What each one does is wired to its reads and writes."""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.state import Next
from zxemu.core.wiring import Phase, signal

PERIPHERALS_1, PERIPHERALS_2, PERIPHERALS_3, PERIPHERALS_4, PERIPHERALS_5 = 5, 6, 8, 9, 10
RESET, MACHINE, CONFIGURED_BANK, SPEED = 2, 3, 4, 7
LAYER2_BANK, LAYER2_SHADOW_BANK = 0x12, 0x13
FIRST_MMU = 0x50
FIRST_PORT_ENABLES = 0x82
ALTERNATE_ROM, MAPPING_MODE = 0x8C, 0x8F
INTERRUPT_CONTROL, NMI_RETURN = 0xC0, 0xC2
STACKLESS_NMI = 0x08  # in the first of those

# The bits that a write stores, sixteen registers to a row. Others are absent, fixed or only read.
_STORED_BITS = np.frombuffer(
    bytes.fromhex("""
        00 00 80 00 7F FF FB 03 7F F7 1B B1 00 00 00 00
        00 00 7F 7F FF FF FF FF 00 00 00 00 00 00 00 00
        00 00 03 FF 00 00 FF FF 00 00 00 00 00 00 00 03
        FF FF FF FF 00 00 00 00 00 00 00 00 00 00 00 00
        FF 00 FF FF 00 00 00 00 00 00 FF FF 0F 00 00 00
        FF FF FF FF FF FF FF FF 00 00 00 00 00 00 00 00
        00 FF C7 00 FF 00 00 00 FD 00 3F FF FF 00 BF BF
        3F 01 00 00 00 00 00 00 00 00 00 00 00 00 00 FF
        FF 70 FF FF FF 8F FF FF FF 8F 3F 00 FF 00 00 03
        FC FF FF 0F 00 00 00 00 FF FF FF 0F 00 00 00 00
        39 00 DD 00 00 00 00 00 01 01 00 00 00 00 00 00
        00 00 00 00 00 00 00 00 FF FF FF FF 00 00 00 00
        E9 00 FF FF 80 00 77 00 00 00 00 00 83 FF 77 00
        00 00 00 00 00 00 00 00 01 FF 00 00 00 00 00 00
        00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
        00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
    """),
    np.uint8,
)
_CONFIGURED_BITS = np.zeros(256, np.uint8)  # which only the configuration mode can write
_CONFIGURED_BITS[[PERIPHERALS_2, PERIPHERALS_5, 0x10, 0x11]] = 0x04, 0xC0, 0x00, 0x07


@inline
def register(z: Next, number: int) -> int:
    """As it is stored."""
    return widen(z.registers[number & 0xFF])


@inline
def is_port_enabled(z: Next, bit: int) -> bool:
    """By its bit in NextRegs 82 to 85."""
    return register(z, FIRST_PORT_ENABLES + (bit >> 3)) >> (bit & 7) & 1 != 0


@compiled
def read_register(z: Next, number: int) -> int:
    return signal(z, Phase.REGISTER_READ.value, number & 0xFF, register(z, number)) & 0xFF


@compiled
def write_register(z: Next, number: int, value: int) -> None:
    number &= 0xFF
    signal(z, Phase.REGISTER_WRITING.value, number, value)
    bits = widen(_STORED_BITS[number]) | (widen(_CONFIGURED_BITS[number]) * z.is_configuring)
    z.registers[number] = register(z, number) & ~bits | value & bits
    signal(z, Phase.REGISTER_WRITTEN.value, number, value)
