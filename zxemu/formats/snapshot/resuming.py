"""Where a CPU resumes from a file that cannot say that it is halted, or has just run EI."""

from dataclasses import replace

from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.snapshot.memory import frame_tstates_of, ram_byte_at
from zxemu.models import MODELS

HALT, _EI = 0x76, 0xFB
_EI_TSTATES = 4
_INT_MASKED = 0x40  # in Timex port FF
_UNTIMED_START_TSTATES = 69664  # libspectrum's: a line before a 48K's interrupt


def untimed_start_tstates(model: str) -> int:
    """Where in the frame a file with no T-state counter starts."""
    return _UNTIMED_START_TSTATES % frame_tstates_of(model)


def _is_int_due(snapshot: Snapshot) -> bool:
    ula = MODELS[snapshot.model].ula
    assert ula
    is_enabled = snapshot.registers.iff1 and not snapshot.port_ff & _INT_MASKED
    return is_enabled and snapshot.frame_tstates < ula.interrupt_tstates


def without_cpu_flags(snapshot: Snapshot, *, keeps_time: bool) -> Snapshot:
    """A state that runs on in the same way, with a CPU that is neither halted nor just after EI.

    A halted CPU goes back on its HALT, unless INT is about to wake it: the handler would then
    return to the HALT, perhaps with interrupts off for ever.
    """
    cpu, tstates = replace(snapshot.registers, halted=False, after_ei=False), snapshot.frame_tstates
    previous = (cpu.pc - 1) & 0xFFFF
    if not (keeps_time and _is_int_due(snapshot)):
        cpu.pc = previous if snapshot.registers.halted else cpu.pc
    elif snapshot.registers.after_ei and ram_byte_at(snapshot, previous) == _EI:
        cpu.pc, cpu.iff1, cpu.iff2 = previous, False, False  # to run the EI again
        cpu.r = cpu.r & 0x80 | (cpu.r - 1) & 0x7F
        tstates = (tstates - _EI_TSTATES) % frame_tstates_of(snapshot.model)
    return replace(snapshot, registers=cpu, frame_tstates=tstates)


def infer_halt(snapshot: Snapshot) -> None:
    """Many writers leave a halted PC on its HALT even when INT is due."""
    cpu = snapshot.registers
    if _is_int_due(snapshot) and ram_byte_at(snapshot, cpu.pc) == HALT:
        cpu.pc, cpu.halted = (cpu.pc + 1) & 0xFFFF, True
