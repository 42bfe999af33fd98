"""The .szx blocks of the Beta 128: B128 for the interface, and BDSK for a disk in a drive."""

import struct

from zxemu.formats.binary import Cursor, inflate
from zxemu.formats.disk.scl import read_scl
from zxemu.formats.disk.trd import read_trd
from zxemu.formats.faults import warn
from zxemu.formats.snapshot.contents import BetaState, Snapshot
from zxemu.formats.snapshot.memory import warn_of_missing
from zxemu.models import BETA, MODELS

_INTERFACE = "I6B"
_CONNECTED, _CUSTOM_ROM, _PAGED, _STEPS_OUTWARDS = 1, 2, 4, 16
_EMBEDDED, _COMPRESSED = 1, 2
_DISK_READERS = {0: read_trd, 1: read_scl}  # 2 and 3 are .fdi and .udi
_LARGEST_DISK_BYTES = 1 << 20


def read_interface(body: Cursor, snapshot: Snapshot) -> None:
    flags, _drives, *registers = body.fields(_INTERFACE)
    model, is_paged = MODELS[snapshot.model], bool(flags & _PAGED)
    if model.takes_beta and flags & (_CONNECTED | _PAGED):
        snapshot.addons += (BETA,) * (BETA not in snapshot.addons)
    elif not model.has_beta:
        if is_paged:
            warn_of_missing(f"a Beta 128's ROM paged into a {model.title}")
        return
    if flags & _CUSTOM_ROM:
        warn("skipped a custom TR-DOS ROM that was saved with it.")
    system, track, sector, data, status = registers
    outwards = bool(flags & _STEPS_OUTWARDS)
    # The head is taken to be where the controller believes, unless a disk's block says.
    snapshot.beta = BetaState(is_paged, system, track, sector, data, status, outwards, track)


def read_disk(body: Cursor, snapshot: Snapshot) -> None:
    flags, drive, cylinder, kind = body.fields("I3B")
    if snapshot.beta and drive == 0:
        snapshot.beta = snapshot.beta._replace(cylinder=cylinder)
    if not (snapshot.beta and drive == 0 and flags & _EMBEDDED and kind in _DISK_READERS):
        warn("skipped a disk that was saved with it.")
        return
    image = body.rest()
    if flags & _COMPRESSED:
        image = inflate(image, "its disk", _LARGEST_DISK_BYTES)
    snapshot.beta = snapshot.beta._replace(disk=_DISK_READERS[kind](image))


def interface_block(beta: BetaState) -> bytes:
    flags = _CONNECTED | _PAGED * beta.is_paged | _STEPS_OUTWARDS * beta.steps_outwards
    registers = beta.system, beta.track, beta.sector, beta.data, beta.status
    return struct.pack("<" + _INTERFACE, flags, 1, *registers)
