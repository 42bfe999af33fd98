"""The ports that page memory. Their state is the Spectrum's own, so their wires lead to none."""

from zxemu.core.build.jit import handler
from zxemu.core.systems.spectrum.paging import apply_paging_ports, apply_top_bank_and_screen
from zxemu.core.systems.spectrum.state import LOCKED, Spectrum
from zxemu.core.z80.clock import leave_inner_loop

_ROM_BIT = 0x10  # in port 7FFD


@handler
def write_7ffd(z: Spectrum, _none: int, port: int, value: int) -> int:
    if not z.port_7ffd & LOCKED:
        changes_rom = (z.port_7ffd ^ value) & _ROM_BIT
        z.port_7ffd = value
        if changes_rom:
            apply_paging_ports(z)
        else:
            apply_top_bank_and_screen(z)
    return value


@handler
def write_1ffd(z: Spectrum, _none: int, port: int, value: int) -> int:
    if not z.port_7ffd & LOCKED:
        z.port_1ffd = value
        apply_paging_ports(z)
    return value


@handler
def write_f4(z: Spectrum, _none: int, port: int, value: int) -> int:
    z.port_f4 = value
    apply_paging_ports(z)
    return value


@handler
def write_ff(z: Spectrum, _none: int, port: int, value: int) -> int:
    z.port_ff = value
    apply_paging_ports(z)
    leave_inner_loop(z)  # this may have unmasked INT
    return value


@handler
def read_f4(z: Spectrum, _none: int, port: int, value: int) -> int:
    return z.port_f4


@handler
def read_ff(z: Spectrum, _none: int, port: int, value: int) -> int:
    return z.port_ff
