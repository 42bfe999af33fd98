"""Telling when a machine is busy with its tape, so that the window can hurry it."""

from zxemu.machine.machine import Machine, board_of

# On hearing a pilot tone the Spectrum's ROM is deaf for a second, and so the deck stops itself.
_LONGEST_LOADER_WAIT_SECONDS = 1.2


def is_loading(machine: Machine) -> bool:
    """The tape is playing, or a loader has paused and nothing has read the keyboard since."""
    if machine.tape.playing:
        return True
    z = board_of(machine).z
    heard_at = z.listener.loader_seen_at
    is_last_reader = 0 < heard_at <= z.listener.read_at < heard_at + machine.clock_hz // 1000
    is_recent = machine.tstates - heard_at < _LONGEST_LOADER_WAIT_SECONDS * machine.clock_hz
    return bool(z.deck.automatic and not z.iff1 and is_last_reader and is_recent)
