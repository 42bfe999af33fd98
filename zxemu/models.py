"""One record per machine: its clock, frame, memory, ROMs, devices and BASIC dialect.

Timings follow Fuse. T-state 0 is the first instruction boundary at which INT can be accepted.
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal

from zxemu.errors import UsageError


class Paging(IntEnum):
    NONE = 0
    SINCLAIR_128 = 1  # port 7FFD
    AMSTRAD = 2  # ports 7FFD and 1FFD
    TIMEX = 3  # ports F4 and FF


class FloatingBus(IntEnum):
    """What a port that no device answers reads."""

    NONE = 0  # always FF
    ULA = 1  # the byte that the ULA is fetching
    AMSTRAD = 2  # the same on a few ports only, with bit 0 set


class AyPorts(IntEnum):
    NONE = 0
    SINCLAIR = 1  # FFFD and BFFD
    TIMEX = 2  # F5 and F6


@dataclass(frozen=True)
class Ula:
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

    @property
    def frame_tstates(self) -> int:
        return self.line_tstates * self.frame_lines


@dataclass(frozen=True)
class Model:
    name: str
    title: str
    family: Literal["spectrum", "zx8x"]
    clock_hz: int
    roms: tuple[str, ...]  # names in the ROM catalogue, in paging order
    dialect: Literal["48k", "128k", "ts2068", "zx80", "zx81"]
    ram_k: int
    ula: Ula | None = None
    paging: Paging = Paging.NONE
    ay: AyPorts = AyPorts.NONE
    has_disk_controller: bool = False
    takes_printer: bool = True
    has_kempston_socket: bool = False
    has_issue2_board: bool = False  # as a variant, whose EAR input echoes MIC too
    ear_echoes_speaker: bool = True
    idle_fe_bits: int = 0xA0  # bits 5 to 7 of port FE, with no tape signal and no echo

    @property
    def ram_sizes_k(self) -> tuple[int, ...]:
        """What it can be fitted with."""
        return (1, 2, 4, 8, 16) if self.family == "zx8x" else (self.ram_k,)

    @property
    def banks(self) -> tuple[int, ...]:
        """Its RAM, by the 128K's bank numbers. A ZX80's or ZX81's is all one bank."""
        if self.family == "zx8x":
            return (0,)
        return tuple(range(8)) if self.ram_k == 128 else (5, 2, 0)[: self.ram_k // 16]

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

_48K = Model(
    "48k", "ZX Spectrum 48K", "spectrum", 3_500_000, ("48",), "48k", 48, _ULA_48K,
    has_issue2_board=True,
)  # fmt: skip
_128K = Model(
    "128k", "ZX Spectrum 128K", "spectrum", 3_546_900, ("128-0", "128-1"), "128k", 128, _ULA_128K,
    Paging.SINCLAIR_128, AyPorts.SINCLAIR,
)  # fmt: skip
_PLUS2A = replace(
    _128K,
    name="plus2a",
    title="ZX Spectrum +2A",
    roms=("plus3-0", "plus3-1", "plus3-2", "plus3-3"),
    ula=_GATE_ARRAY,
    paging=Paging.AMSTRAD,
    takes_printer=False,  # its edge connector lacks the 9 V that the printer needs
    ear_echoes_speaker=False,
)
_TC2048 = Model(
    "tc2048", "Timex TC2048", "spectrum", 3_500_000, ("tc2048",), "48k", 48, _SCLD_50HZ,
    Paging.TIMEX, has_kempston_socket=True, ear_echoes_speaker=False, idle_fe_bits=0x40,
)  # fmt: skip
_TS2068 = Model(
    "ts2068", "Timex/Sinclair 2068", "spectrum", 3_528_000, ("ts2068-home", "ts2068-exrom"),
    "ts2068", 48, _SCLD_60HZ, Paging.TIMEX, AyPorts.TIMEX, ear_echoes_speaker=False, idle_fe_bits=0,
)  # fmt: skip

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        replace(_48K, name="16k", title="ZX Spectrum 16K", ram_k=16),
        _48K,
        _128K,
        replace(_128K, name="plus2", title="ZX Spectrum +2", roms=("plus2-0", "plus2-1")),
        _PLUS2A,
        replace(_PLUS2A, name="plus3", title="ZX Spectrum +3", has_disk_controller=True),
        _TC2048,
        _TS2068,
        Model("zx80", "ZX80", "zx8x", 3_250_000, ("zx80",), "zx80", 16, takes_printer=False),
        Model("zx81", "ZX81", "zx8x", 3_250_000, ("zx81",), "zx81", 16),
    )
}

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
