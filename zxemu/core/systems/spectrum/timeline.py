"""The course of a frame: INT at its start, instructions, and the turn to the next."""

from zxemu.core.build import target
from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.deck import stop_if_unheard
from zxemu.core.sound.log import start_sound_log
from zxemu.core.systems.spectrum.log import start_picture_log
from zxemu.core.systems.spectrum.memory import slot_of
from zxemu.core.systems.spectrum.paging import update_fetch_hazards
from zxemu.core.systems.spectrum.state import Spectrum
from zxemu.core.systems.spectrum.translated import run_code, sample_rom_use
from zxemu.core.wiring import Phase, signal
from zxemu.core.z80.clock import now
from zxemu.core.z80.execution import LONGEST_INSTRUCTION_TSTATES
from zxemu.core.z80.interrupts import (
    accepts_int,
    accepts_nmi,
    respond_to_int,
    respond_to_nmi,
    skip_halted_time,
    stay_halted,
)

_WATCHED = target.watched
_INT_MASKED = 0x40  # in Timex port FF


@compiled
def advance(z: Spectrum, until: int) -> None:
    update_fetch_hazards(z)
    int_line = z.t < z.interrupt_tstates and not z.port_ff & _INT_MASKED
    if (int_line and z.iff1) or z.nmi_pending:
        z.limit = z.t + 1
    else:
        # A late board ends its frame an instruction at a time, to see how the last one ends.
        stepped_tstates = LONGEST_INSTRUCTION_TSTATES if z.has_late_timing else 0
        z.limit = max(min(until - z.epoch, z.frame_tstates - stepped_tstates), z.t + 1)

    start_tstate, start_refresh = z.t, z.refresh
    if accepts_nmi(z):
        respond_to_nmi(z)
    elif int_line and accepts_int(z):
        respond_to_int(z)
    elif not z.halted:
        run_code(z)
    elif _WATCHED or z.fetch_hazards[slot_of(z.pc)]:
        stay_halted(z)
    else:
        skip_halted_time(z)

    # A late board's INT falls on the very clock edge at which the CPU samples it. Real machines
    # catch it there only if that edge begins the fourth T of an opcode fetch.
    if z.has_late_timing and z.t == z.frame_tstates:
        only_fetched = z.t - start_tstate == 4 * (z.refresh - start_refresh)
        if not only_fetched:
            z.int_refused_at = now(z)

    if z.t >= z.frame_tstates:
        _end_frame(z)


@inline
def _end_frame(z: Spectrum) -> None:
    z.t -= z.frame_tstates
    z.epoch += z.frame_tstates
    z.frame_count += 1
    stop_if_unheard(z)
    sample_rom_use(z)
    start_frame(z)


@compiled
def start_frame(z: Spectrum) -> None:
    start_picture_log(z)
    start_sound_log(z.sound)
    signal(z, Phase.FRAME.value, 0, 0)
