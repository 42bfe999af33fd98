"""A machine's state as plain data, common to every snapshot format."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from zxemu.formats.disk.contents import Disk

BANK_BYTES = 0x4000
CHUNK_BYTES = 0x2000
JOYSTICKS = ("kempston", "sinclair", "cursor", "timex")


@dataclass
class Registers:
    af: int = 0xFFFF
    bc: int = 0
    de: int = 0
    hl: int = 0
    af_: int = 0
    bc_: int = 0
    de_: int = 0
    hl_: int = 0
    ix: int = 0
    iy: int = 0
    sp: int = 0xFFFF
    pc: int = 0  # when halted, the address after the HALT
    i: int = 0
    r: int = 0
    wz: int = 0
    q: int = 0
    iff1: bool = False
    iff2: bool = False
    im: int = 0
    halted: bool = False
    after_ei: bool = False  # INT is refused at this instruction boundary


@dataclass(frozen=True)
class Chunk:
    """8K of Timex DOCK or EXROM memory."""

    data: bytes
    writable: bool


@dataclass
class Cartridge:
    """Timex memory by bank, then by chunk number (0 to 7)."""

    dock: dict[int, Chunk] = field(default_factory=dict)
    exrom: dict[int, Chunk] = field(default_factory=dict)
    home: dict[int, Chunk] = field(default_factory=dict)


class BetaState(NamedTuple):
    """A Beta 128 between commands, which is all that other emulators' snapshots keep."""

    is_paged: bool = False
    system: int = 0x3C  # port FF
    track: int = 0
    sector: int = 1
    data: int = 0
    status: int = 0
    steps_outwards: bool = False
    cylinder: int = 0  # under the first drive's head
    disk: "Disk | None" = None  # in that drive


class RomName(NamedTuple):
    sha256: str
    size_bytes: int


class UlaPlusState(NamedTuple):
    mode: int  # bit 0 the palette is on, bit 1 greyscale
    selected: int  # the last write to port BF3B
    colours: bytes  # all 64
    port_ff: int = 0  # the Timex mode on show
    shows_bank_7: bool = False


@dataclass
class Snapshot:
    model: str
    registers: Registers = field(default_factory=Registers)
    # RAM by 128K bank number: a 48K machine has 5, 2 and 0, a 16K one has 5.
    # A ZX80 or ZX81 has bank 0 alone, as long as its RAM.
    banks: dict[int, bytes] = field(default_factory=dict)
    frame_tstates: int = 0
    port_fe: int = 0  # border in bits 0-2, MIC in 3, speaker in 4
    port_7ffd: int = 0
    port_1ffd: int = 0
    port_f4: int = 0
    port_ff: int = 0
    ay_selected: int = 0
    ay_registers: bytes = bytes(16)
    ulaplus: UlaPlusState | None = None
    issue2: bool = False
    late_timing: bool = False
    cartridge: Cartridge = field(default_factory=Cartridge)
    beta: BetaState | None = None
    # What an exact resumption needs beyond the above: JSON objects by the name of their device.
    # docs/state-file.md has the keys. Only .szx and the state file carry them, and the ROMs.
    sections: dict[str, dict[str, Any]] = field(default_factory=dict)
    roms: tuple[RomName, ...] = ()  # in paging order
    # What is plugged in, or None where the file does not say.
    joystick: str | None = None
    printer: bool | None = None
    addons: tuple[str, ...] = ()  # by the names that `Machine` takes
