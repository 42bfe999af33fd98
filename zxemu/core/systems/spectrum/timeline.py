"""The course of a frame: INT at its start, instructions, and the turn to the next."""

from zxemu.core.build import target
from zxemu.core.build.jit import compiled, inline, rarely
from zxemu.core.chips.deck import stop_if_unheard
from zxemu.core.sound.log import start_sound_log
from zxemu.core.systems.spectrum.log import start_picture_log
from zxemu.core.systems.spectrum.memory import slot_of
from zxemu.core.systems.spectrum.paging import update_fetch_hazards
from zxemu.core.systems.spectrum.state import Spectrum
from zxemu.core.systems.spectrum.translated import run_code, sample_rom_use
from zxemu.core.wiring import Phase, ask_for_service, signal
from zxemu.core.z80.clock import fetch_count, now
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

# For frames that a recording ends.
_RETRIGGER_TSTATES = 256  # an INT this early in a frame is the same one, taken again
_LONGEST_OVERRUN_TSTATES = 8000  # after which the picture goes on without waiting for INT
_LONGEST_CARRY_TSTATES = 64  # the instruction or two that may straddle the end of any frame


@compiled
def advance(z: Spectrum, until: int) -> None:
    update_fetch_hazards(z)
    if rarely(z.pace.is_counted):
        _advance_by_count(z, until)
        return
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
    else:
        _run_to_limit(z)

    # A late board's INT falls on the very clock edge at which the CPU samples it. Real machines
    # catch it there only if that edge begins the fourth T of an opcode fetch.
    if z.has_late_timing and z.t == z.frame_tstates:
        only_fetched = z.t - start_tstate == 4 * (z.refresh - start_refresh)
        if not only_fetched:
            z.int_refused_at = now(z)

    if z.t >= z.frame_tstates:
        _end_frame(z, 0)


@compiled
def _advance_by_count(z: Spectrum, until: int) -> None:
    """The machine that made a recording had its own timing, so its frames may not fit ours.

    One that ends early waits for the beam, and one that ends late makes the frame longer.
    """
    pace, longest_frame_tstates = z.pace, z.frame_tstates + _LONGEST_OVERRUN_TSTATES
    # A fetch takes at least 4 T, so no instruction can begin after the last one.
    counted_limit = z.t + 4 * pace.fetches_left
    z.limit = max(min(until - z.epoch, counted_limit, longest_frame_tstates), z.t + 1)

    start_count = fetch_count(z)
    takes_int = pace.is_int_due != 0 and z.iff1 != 0 and not z.port_ff & _INT_MASKED
    pace.is_int_due = 0
    if takes_int:
        respond_to_int(z)
    elif accepts_nmi(z):
        respond_to_nmi(z)
    else:
        _run_to_limit(z)
    pace.fetches_left -= fetch_count(z) - start_count
    z.traps[0].is_sprung = z.traps[1].is_sprung = 0  # the tape is in the recording

    if pace.fetches_left <= 0:
        ask_for_service(z)
        if pace.awaits_frame_end and z.t > _RETRIGGER_TSTATES:
            _wait_for_frame_end(z)
    if z.t >= (z.frame_tstates if pace.fetches_left <= 0 else longest_frame_tstates):
        overrun_tstates = min(z.t - z.frame_tstates, _LONGEST_OVERRUN_TSTATES)
        _end_frame(z, overrun_tstates if overrun_tstates > _LONGEST_CARRY_TSTATES else 0)


@inline
def _wait_for_frame_end(z: Spectrum) -> None:
    """It is still the same boundary between instructions."""
    began = now(z)
    z.t = max(z.t, z.frame_tstates)
    if z.int_refused_at == began:
        z.int_refused_at = now(z)
    if z.iff2_copied_at == began:
        z.iff2_copied_at = now(z)


@inline
def _run_to_limit(z: Spectrum) -> None:
    if not z.halted:
        run_code(z)
    elif _WATCHED or z.fetch_hazards[slot_of(z.pc)]:
        stay_halted(z)
    else:
        skip_halted_time(z)


@inline
def _end_frame(z: Spectrum, overrun_tstates: int) -> None:
    z.pace.earlier_overrun_tstates = z.pace.last_overrun_tstates
    z.pace.last_overrun_tstates = overrun_tstates
    z.t -= z.frame_tstates + overrun_tstates
    z.epoch += z.frame_tstates + overrun_tstates
    z.frame_count += 1
    stop_if_unheard(z)
    sample_rom_use(z)
    start_frame(z)


@compiled
def start_frame(z: Spectrum) -> None:
    start_picture_log(z)
    start_sound_log(z.sound)
    signal(z, Phase.FRAME.value, 0, 0)
