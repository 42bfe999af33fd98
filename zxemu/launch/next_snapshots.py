"""Setting a Next up to run a 48K's or 128K's snapshot, with all of its own hardware switched on."""

from zxemu.board.families.next import NextBoard
from zxemu.core.systems.next import registers
from zxemu.core.systems.next.state import AS_48K, AS_128K, AS_PENTAGON, AS_PLUS_3
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import MODELS, Paging

_TIMINGS = {Paging.NONE: AS_48K, Paging.SINCLAIR_128: AS_128K, Paging.AMSTRAD: AS_PLUS_3}
_SETS_TIMING = 0x80  # in NextReg 03
_AUTOMAP = 0x10  # in NextReg 0A
_LOCKED_IN_48_BASIC, _HIGH_ROM = 0x30, 0x04  # in ports 7FFD and 1FFD


def set_up_for(board: NextBoard, snapshot: Snapshot) -> None:
    """The board holds the snapshot's memory and CPU already."""
    z, saved_on = board.z, MODELS[snapshot.model]
    z.timing = AS_PENTAGON if saved_on.has_beta else _TIMINGS[saved_on.paging]
    board.write_register(registers.MACHINE, _SETS_TIMING | z.timing << 4)
    for number in range(registers.FIRST_PORT_ENABLES, registers.FIRST_PORT_ENABLES + 4):
        board.write_register(number, 0xFF)
    # The system has not started, so DivMMC's RAM has none of the code that its ROM would call.
    peripherals = board.read_register(registers.PERIPHERALS_5)
    board.write_register(registers.PERIPHERALS_5, peripherals & ~_AUTOMAP)
    is_48k = saved_on.paging == Paging.NONE
    z.port_7ffd = _LOCKED_IN_48_BASIC if is_48k else snapshot.port_7ffd
    z.port_1ffd = snapshot.port_1ffd if saved_on.paging == Paging.AMSTRAD else _HIGH_ROM
    z.port_fe = snapshot.port_fe & 0x1F
    board.write_register(registers.MAPPING_MODE, 0)  # which sets the MMU from those ports
    board.apply_settings()
    board.set_frame_tstates(snapshot.frame_tstates * z.tstate_ticks % z.frame_ticks)
    board.forget_frames()
