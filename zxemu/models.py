"""A record for each family and each model. Other code asks for a trait, never for a name.

Timings follow Fuse. T-state 0 is the first instruction boundary at which INT can be accepted.
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from zxemu.errors import UsageError

DialectName = Literal["48k", "128k", "ts2068", "zx80", "zx81"]

BETA = "beta"  # the add-on
TR_DOS_ROM = "trdos"  # the Beta 128's, in the ROM catalogue


class Paging(IntEnum):
    NONE = 0
    SINCLAIR_128 = 1  # port 7FFD
    AMSTRAD = 2  # ports 7FFD and 1FFD
    TIMEX = 3  # ports F4 and FF
    NEXT = 4  # an MMU of eight slots


class FloatingBus(IntEnum):
    """What a port that no device answers reads."""

    NONE = 0  # always FF
    ULA = 1  # the byte that the ULA is fetching
    AMSTRAD = 2  # the same on a few ports only, with bit 0 set


class AyPorts(IntEnum):
    NONE = 0
    SINCLAIR = 1  # FFFD and BFFD
    TIMEX = 2  # F5 and F6


class PrinterSocket(IntEnum):
    """Where 128 BASIC sends LPRINT."""

    NONE = 0
    SERIAL = 1
    SERIAL_AND_PARALLEL = 2


class Family(NamedTuple):
    """Models that share a compiled core and a board."""

    name: str
    snapshot_suffixes: tuple[str, ...]  # the first keeps everything
    recording_suffixes: tuple[str, ...]  # of the tapes that SAVE can be appended to
    has_banks: bool  # of 16K; otherwise all its RAM is one bank, of any size
    has_symbol_shift: bool
    scales_tapes: bool  # its clock is too far from the 3.5 MHz of tape files to be taken for it


SPECTRUM = Family(
    "spectrum",
    snapshot_suffixes=(".szx", ".z80", ".sna", ".zxstate", ".scr"),
    recording_suffixes=(".tap", ".tzx"),
    has_banks=True,
    has_symbol_shift=True,
    scales_tapes=False,
)
ZX8X = Family(
    "zx8x",
    snapshot_suffixes=(".zxstate",),
    recording_suffixes=(".tzx",),
    has_banks=False,
    has_symbol_shift=False,
    scales_tapes=True,
)

NEXT = Family(
    "next",
    snapshot_suffixes=(".zxstate",),
    recording_suffixes=(".tap", ".tzx"),
    has_banks=True,
    has_symbol_shift=True,
    scales_tapes=True,
)


class SyncCircuit(NamedTuple):
    """What makes a ZX80's or ZX81's horizontal sync."""

    has_line_timer: bool  # which can also make NMIs; without it, M1 cycles are counted
    sync_to_text_tstates: int


class Ula(NamedTuple):
    """The timing of a Spectrum's video chip."""

    line_tstates: int
    frame_lines: int
    interrupt_tstates: int
    first_contended_tstate: int
    first_paper_tstate: int
    first_fetch_tstate: int  # when the first bitmap byte is on the floating bus
    delays: tuple[int, ...] = (6, 5, 4, 3, 2, 1, 0, 0)
    contended_banks: tuple[int, ...] = (5,)
    contends_without_mreq: bool = True  # I/O and internal cycles are delayed too
    floating_bus: FloatingBus = FloatingBus.ULA
    snows: bool = True
    border_lines: tuple[int, int] = (48, 56)  # shown above and below the paper
    latches_fe_late: bool = False  # as the write ends, which is 2 T after it begins
    border_step_tstates: int = 4  # how often the border can change: 1, 2 or 4. Each is 2 pixels.

    @property
    def frame_tstates(self) -> int:
        return self.line_tstates * self.frame_lines


@dataclass(frozen=True, kw_only=True)
class Model:
    name: str
    title: str
    family: Family
    standard_name: str  # of the machine that other emulators' files would call it
    clock_hz: int
    roms: tuple[str, ...]  # names in the ROM catalogue, in paging order
    stand_in: str = ""  # the model that runs its snapshots where those ROMs cannot be had
    upgrade_roms: tuple[str, ...] = ()  # of another size, which its socket takes too
    dialect: DialectName  # of the ROM in it
    ram_k: int
    other_ram_sizes_k: tuple[int, ...] = ()
    ula: Ula | None = None
    sync_circuit: SyncCircuit | None = None
    paging: Paging = Paging.NONE
    ay: AyPorts = AyPorts.NONE
    paging_latches_reads: bool = True  # Sinclair's latch for 7FFD does not tell them from writes
    has_disk_controller: bool = False
    takes_printer: bool = True  # a ZX Printer or TS2040 is plugged in unless the user says not
    printer_port_mask: int = 0x04  # the ZX Printer decodes A2 alone, and the TS2040 A7 as well
    printer_socket: PrinterSocket = PrinterSocket.NONE
    joysticks: tuple[str, ...] = ("kempston", "sinclair", "cursor")  # the first is the usual one
    has_kempston_socket: bool = False
    has_issue2_board: bool = False  # as a variant, whose EAR input echoes MIC too
    ear_echoes_speaker: bool = True
    idle_fe_bits: int = 0xA0  # bits 5 to 7 of port FE, with no tape signal and no echo

    @property
    def ram_sizes_k(self) -> tuple[int, ...]:
        """What it can be fitted with."""
        return tuple(sorted((self.ram_k, *self.other_ram_sizes_k)))

    @property
    def is_spectrum(self) -> bool:
        """It runs a Spectrum's software, as opposed to a ZX80's or ZX81's."""
        return self.sync_circuit is None

    @property
    def has_beta(self) -> bool:
        """A Beta 128 disk interface is built in."""
        return TR_DOS_ROM in self.roms

    @property
    def takes_beta(self) -> bool:
        """As an add-on. It needs 48K, and the edge connector as Sinclair made it."""
        pages_like_sinclair = self.paging in (Paging.NONE, Paging.SINCLAIR_128)
        return bool(self.ula) and self.ram_k >= 48 and pages_like_sinclair and not self.has_beta

    @property
    def banks(self) -> tuple[int, ...]:
        """Its RAM, by the 128K's bank numbers."""
        if not self.family.has_banks:
            return (0,)
        count = self.ram_k // 16
        return tuple(range(count)) if count >= 8 else (5, 2, 0)[:count]

    @property
    def refresh_rates_hz(self) -> tuple[int, ...]:
        return (round(self.clock_hz / self.ula.frame_tstates),) if self.ula else (50, 60)


_ULA_48K = Ula(224, 312, 32, 14335, 14336, 14338)
_ULA_128K = Ula(228, 311, 36, 14361, 14362, 14364, contended_banks=(1, 3, 5, 7))
_GATE_ARRAY = Ula(
    228,
    311,
    32,
    14361,
    14365,
    14367,
    delays=(1, 0, 7, 6, 5, 4, 3, 2),
    contended_banks=(4, 5, 6, 7),
    contends_without_mreq=False,
    floating_bus=FloatingBus.AMSTRAD,
    snows=False,
)
_SCLD_50HZ = Ula(224, 312, 32, 14320, 14321, 14323, floating_bus=FloatingBus.NONE, snows=False)
_SCLD_60HZ = Ula(
    224, 262, 32, 9168, 9169, 9171, floating_bus=FloatingBus.NONE, snows=False,
    border_lines=(24, 24),
)  # fmt: skip
# It shares the memory with the CPU by turns, so neither ever waits.
_PENTAGON_LOGIC = Ula(
    224, 320, 36, 17987, 17988, 17990, delays=(0,), contended_banks=(),
    contends_without_mreq=False, floating_bus=FloatingBus.NONE, snows=False,
    border_step_tstates=1, latches_fe_late=True,
)  # fmt: skip

_48K = Model(
    name="48k",
    title="ZX Spectrum 48K",
    family=SPECTRUM,
    standard_name="48k",
    clock_hz=3_500_000,
    roms=("48",),
    dialect="48k",
    ram_k=48,
    ula=_ULA_48K,
    has_issue2_board=True,
)


def _variant(model: Model, name: str, title: str, **traits: Any) -> Model:
    return replace(model, name=name, standard_name=name, title=title, **traits)


_16K = _variant(_48K, "16k", "ZX Spectrum 16K", ram_k=16)
_128K = _variant(
    _48K,
    "128k",
    "ZX Spectrum 128K",
    clock_hz=3_546_900,
    roms=("128-0", "128-1"),
    dialect="128k",
    ram_k=128,
    ula=_ULA_128K,
    paging=Paging.SINCLAIR_128,
    ay=AyPorts.SINCLAIR,
    printer_socket=PrinterSocket.SERIAL,
    has_issue2_board=False,
)
_PLUS2 = _variant(_128K, "plus2", "ZX Spectrum +2", roms=("plus2-0", "plus2-1"))
_PLUS2A = _variant(
    _128K,
    "plus2a",
    "ZX Spectrum +2A",
    roms=("plus3-0", "plus3-1", "plus3-2", "plus3-3"),
    ula=_GATE_ARRAY,
    paging=Paging.AMSTRAD,
    takes_printer=False,  # its edge connector lacks the 9 V that the printer needs
    printer_socket=PrinterSocket.SERIAL_AND_PARALLEL,
    ear_echoes_speaker=False,
)
_PLUS3 = _variant(_PLUS2A, "plus3", "ZX Spectrum +3", has_disk_controller=True)
_PENTAGON = _variant(
    _128K,
    "pentagon",
    "Pentagon 128",
    clock_hz=3_500_000,
    roms=("pentagon", TR_DOS_ROM),
    stand_in="128k",
    ula=_PENTAGON_LOGIC,
    paging_latches_reads=False,
    takes_printer=False,
)
_TC2048 = _variant(
    _48K,
    "tc2048",
    "Timex TC2048",
    roms=("tc2048",),
    ula=_SCLD_50HZ,
    paging=Paging.TIMEX,
    printer_port_mask=0x84,
    has_kempston_socket=True,
    has_issue2_board=False,
    ear_echoes_speaker=False,
    idle_fe_bits=0x40,
)
_TS2068 = _variant(
    _TC2048,
    "ts2068",
    "Timex/Sinclair 2068",
    clock_hz=3_528_000,
    roms=("ts2068-home", "ts2068-exrom"),
    dialect="ts2068",
    ula=_SCLD_60HZ,
    ay=AyPorts.TIMEX,
    joysticks=("timex", "cursor", "sinclair", "kempston"),
    has_kempston_socket=False,
    idle_fe_bits=0,
)
_ZX81 = Model(
    name="zx81",
    title="ZX81",
    family=ZX8X,
    standard_name="zx81",
    clock_hz=3_250_000,
    roms=("zx81",),
    dialect="zx81",
    ram_k=16,
    other_ram_sizes_k=(1, 2, 4, 8, 32, 48),
    sync_circuit=SyncCircuit(has_line_timer=True, sync_to_text_tstates=59),
    joysticks=("cursor", "sinclair"),
)
_ZX80 = _variant(
    _ZX81,
    "zx80",
    "ZX80",
    roms=("zx80",),
    upgrade_roms=("zx81",),
    dialect="zx80",
    other_ram_sizes_k=(1, 2, 4, 8),
    sync_circuit=SyncCircuit(has_line_timer=False, sync_to_text_tstates=58),
    takes_printer=False,
)

_NEXT = Model(
    name="next",
    title="ZX Spectrum Next",
    family=NEXT,
    standard_name="next",
    clock_hz=28_000_000,
    roms=("next", "next-divmmc", "next-multiface"),
    dialect="128k",
    ram_k=1792,  # of its 2 MB; the rest holds ROMs, and the RAM of DivMMC and the Multiface
    paging=Paging.NEXT,
    takes_printer=False,
)

_FIRST = (_16K, _48K, _128K, _PLUS2, _PLUS2A, _PLUS3, _TC2048, _TS2068, _ZX80, _ZX81)
MODELS: dict[str, Model] = {model.name: model for model in (*_FIRST, _PENTAGON, _NEXT)}
# What "all" means in a test's list of models. It stays so, that suites which pass go on passing.
FIRST_MODELS = tuple(model.name for model in _FIRST)

_OTHER_SPELLINGS = {
    "16": "16k",
    "48": "48k",
    "": "48k",
    "128": "128k",
    "2048": "tc2048",
    "2068": "ts2068",
    "80": "zx80",
    "81": "zx81",
    "ts1000": "zx81",
    "zxnext": "next",
    "pentagon128": "pentagon",
    "pentagon128k": "pentagon",
}


def find_model(name: str) -> Model:
    """The model with this name, in any letter case or usual spelling."""
    key = "".join(c for c in str(name).lower().replace("+", "plus") if c.isalnum())
    if key:
        key = key.removeprefix("zxspectrum").removeprefix("spectrum").removeprefix("timex")
        key = _OTHER_SPELLINGS.get(key, key)
    if key not in MODELS:
        raise UsageError(f"There is no model called {name!r}. Choose from: {', '.join(MODELS)}.")
    return MODELS[key]
