"""What Python calls."""

from zxemu.core.systems.bare.state import BareCpu
from zxemu.core.z80.clock import now
from zxemu.core.z80.execution import run_instructions
from zxemu.core.z80.interrupts import (
    accepts_int,
    accepts_nmi,
    respond_to_int,
    respond_to_nmi,
    skip_halted_time,
)


def run(z: BareCpu) -> None:
    while now(z) < z.deadline and not z.stop:
        z.limit = z.t + 1 if z.int_line or z.nmi_pending else z.deadline - z.epoch
        if accepts_nmi(z):
            respond_to_nmi(z)
        elif z.int_line and accepts_int(z):
            respond_to_int(z)
        elif z.halted:
            skip_halted_time(z)
        else:
            run_instructions(z)


ENTRIES = {"plain": (run,), "watched": (run,)}
