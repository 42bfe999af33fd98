"""The tape deck: the level under its head, and starting and stopping by itself."""

from zxemu.core.build import target
from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.computer import DECK_PULSES, Computer
from zxemu.core.wiring import ask_for_service
from zxemu.core.z80.clock import now
from zxemu.core.z80.state import NEVER

# A loader polls the port in a tight loop. A keyboard scan reads it 8 times, with other addresses.
_LONGEST_POLL_TSTATES = 500
_LONGEST_BREAK_TSTATES = 2000
_READS_OF_A_LOADER = 16
_IDLE_TSTATES_BEFORE_STOPPING = 350_000
_TICKS_PER_TSTATE = 8 if target.family == "next" else 1  # a Next counts time at 28 MHz


@inline
def tape_level(z: Computer) -> int:
    deck = z.deck
    tape_time = now(z) - deck.stopped_tstates
    while deck.pulse < deck.pulse_count:
        index = deck.pulse & (DECK_PULSES - 1)
        if tape_time < deck.pulse_ends[index]:
            return widen(deck.pulse_levels[index])
        deck.pulse += 1
    return 0


@inline
def _differ_by_one(left: int, right: int) -> bool:
    """In their low bytes, either way round."""
    difference = (left - right) & 0xFF
    return difference in (1, 0xFF)


@inline
def _one_has_counted(previous_registers: int, registers: int) -> bool:
    """Of the six registers B to L, packed into a number."""
    for shift in range(0, 48, 8):
        if _differ_by_one(previous_registers >> shift, registers >> shift):
            return True
    return False


@compiled
def notice_read(z: Computer, port: int, needs_counter: bool) -> None:
    """Start the deck if this read is a loader's.

    A Spectrum's loader times each pulse by counting in a register, which tells it from a loop
    that waits for a key. The ZX80's and ZX81's do not.
    """
    seen = z.listener
    registers = z.bc << 32 | z.de << 16 | z.hl
    gap_tstates = (now(z) - seen.read_at) // _TICKS_PER_TSTATE
    if gap_tstates > _LONGEST_BREAK_TSTATES:
        seen.loader_reads = 0
    elif port != seen.port and not _differ_by_one(port >> 8, seen.port >> 8):
        seen.loader_reads = max(seen.loader_reads - 1, 0)  # a scan's next half-row
    elif (
        gap_tstates <= _LONGEST_POLL_TSTATES
        and z.pc == seen.pc
        and (not needs_counter or _one_has_counted(seen.registers, registers))
    ):
        seen.loader_reads = min(seen.loader_reads + 1, 2 * _READS_OF_A_LOADER)
        if seen.loader_reads >= _READS_OF_A_LOADER:
            seen.loader_seen_at = now(z)
            if not z.deck.playing:
                z.deck.playing = 1
                z.deck.stopped_tstates = now(z) - z.deck.stopped_at_tape_time
                z.limit = 0
    seen.read_at, seen.pc, seen.port, seen.registers = now(z), z.pc, port, registers


@inline
def refill_time(z: Computer) -> int:
    return z.deck.refill_at_tape_time + z.deck.stopped_tstates if z.deck.playing else NEVER


@inline
def ask_for_pulses(z: Computer) -> None:
    if now(z) >= refill_time(z):
        ask_for_service(z)


@inline
def stop_if_unheard(z: Computer) -> None:
    deck = z.deck
    idle_tstates = (now(z) - z.listener.loader_seen_at) // _TICKS_PER_TSTATE
    if deck.playing and deck.automatic and idle_tstates > _IDLE_TSTATES_BEFORE_STOPPING:
        deck.playing = 0
        deck.stopped_at_tape_time = now(z) - deck.stopped_tstates
