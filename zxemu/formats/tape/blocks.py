"""The blocks that make sound. All lengths are T-states of a 3.5 MHz clock."""

import struct
from dataclasses import dataclass
from typing import Literal

from zxemu.formats.tape.cassette import Block
from zxemu.formats.tape.header import describe_data
from zxemu.formats.text import count_of, zx81_tape_name, zx81_text

TAPE_HZ = 3_500_000
MS_TSTATES = TAPE_HZ // 1000

PILOT_TSTATES = 2168
SYNC_TSTATES = (667, 735)
ZERO_TSTATES = 855
ONE_TSTATES = 1710
HEADER_PILOT_PULSES = 8063
DATA_PILOT_PULSES = 3223

# Four or nine pulses of 150 µs with 150 µs between them, then 1300 µs of silence.
ZX8X_ZERO = (530, 520) * 3 + (530, 4689)
ZX8X_ONE = (530, 520) * 8 + (530, 4689)
ZX8X_LEAD_MS = 2000  # the ZX80's LOAD wants half a second of silence first
ZX8X_PAUSE_MS = 1000

RUN_BYTES = 8  # in PulseRuns

# How the level of a symbol's first pulse is chosen.
EDGE, NO_EDGE, LOW, HIGH = range(4)


def _bits_tstates(data: bytes, bits: int, zero_tstates: int, one_tstates: int) -> int:
    ones = (int.from_bytes(data) >> (8 * len(data) - bits)).bit_count()
    return ones * one_tstates + (bits - ones) * zero_tstates


@dataclass(frozen=True)
class DataBlock(Block):
    """A pilot tone, sync pulses and two pulses for each bit, as the Spectrum's ROM saves."""

    data: bytes  # flag and checksum included
    pause_ms: int = 1000
    pilot_tstates: int = PILOT_TSTATES
    pilot_pulses: int | None = None  # None: as many as the ROM gives this flag
    sync_tstates: tuple[int, ...] = SYNC_TSTATES
    zero_tstates: int = ZERO_TSTATES
    one_tstates: int = ONE_TSTATES
    last_byte_bits: int = 8

    @property
    def pilot_count(self) -> int:
        if self.pilot_pulses is not None:
            return self.pilot_pulses
        return DATA_PILOT_PULSES if self.data[:1] >= b"\x80" else HEADER_PILOT_PULSES

    @property
    def bits(self) -> int:
        return max(0, 8 * len(self.data) - 8 + self.last_byte_bits)

    @property
    def has_rom_timing(self) -> bool:
        """Whether the ROM's loader would read it: its pulses are within a sixth of the ROM's."""
        pairs = (
            (self.pilot_tstates, PILOT_TSTATES),
            (self.zero_tstates, ZERO_TSTATES),
            (self.one_tstates, ONE_TSTATES),
        )
        return (
            all(6 * abs(actual - ideal) <= ideal for actual, ideal in pairs)
            and self.pilot_count >= 512
            and len(self.sync_tstates) == 2
            and all(0 < pulse < 1100 for pulse in self.sync_tstates)
            and self.last_byte_bits == 8
        )

    @property
    def description(self) -> str:
        if self.has_rom_timing:
            return describe_data(self.data)
        kind = "Turbo" if self.sync_tstates else "Pure"
        return f"{kind} data, {count_of(len(self.data), 'byte')}"

    @property
    def tstates(self) -> int:
        lead = self.pilot_count * self.pilot_tstates + sum(self.sync_tstates)
        bits = _bits_tstates(self.data, self.bits, 2 * self.zero_tstates, 2 * self.one_tstates)
        return lead + bits + self.pause_ms * MS_TSTATES


@dataclass(frozen=True)
class Zx8xBlock(Block):
    """A ZX80 or ZX81 program."""

    data: bytes  # the memory image of a .o or .p file
    name: bytes = b""  # in ZX81 codes
    model: Literal["zx80", "zx81"] = "zx81"

    @property
    def tape_bytes(self) -> bytes:
        return self.data if self.model == "zx80" else zx81_tape_name(self.name) + self.data

    @property
    def title(self) -> str:
        return zx81_text(self.name[:127]).strip()

    @property
    def description(self) -> str:
        name = f' "{self.title}"' if self.title else ""
        return f"{self.model.upper()} program{name}, {count_of(len(self.data), 'byte')}"

    @property
    def tstates(self) -> int:
        data = self.tape_bytes
        bits = _bits_tstates(data, 8 * len(data), sum(ZX8X_ZERO), sum(ZX8X_ONE))
        return bits + (ZX8X_LEAD_MS + ZX8X_PAUSE_MS) * MS_TSTATES


RomBlock = DataBlock | Zx8xBlock


@dataclass(frozen=True)
class PulseRuns(Block):
    """Runs of equal pulses: a tone, a sequence, or a mixture."""

    runs: bytes  # pairs of 32-bit little-endian numbers: T-states, and how many
    first_level: int | None = None  # None: carry on from the last block

    @classmethod
    def of(cls, *runs: tuple[int, int], first_level: int | None = None) -> "PulseRuns":
        return cls(b"".join(struct.pack("<II", *run) for run in runs), first_level)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(struct.iter_unpack("<II", self.runs))

    @property
    def description(self) -> str:
        pulses = sum(count for _, count in struct.iter_unpack("<II", self.runs))
        if len(self.runs) != RUN_BYTES:
            return f"Sequence of {count_of(pulses, 'pulse')}"
        ((tstates, _),) = self.pairs
        if pulses == 1 and tstates >= MS_TSTATES:
            return f"Pause, {tstates // MS_TSTATES} ms"
        return f"Tone, {count_of(pulses, 'pulse')} of {tstates} T"

    @property
    def tstates(self) -> int:
        return sum(length * count for length, count in struct.iter_unpack("<II", self.runs))


@dataclass(frozen=True)
class BitStream(Block):
    """Bits with any pulses for 0 and for 1, as PZX stores data."""

    data: bytes
    bits: int
    zero: tuple[int, ...]
    one: tuple[int, ...]
    tail_tstates: int
    first_level: int

    @property
    def description(self) -> str:
        if (self.zero, self.one) == ((ZERO_TSTATES,) * 2, (ONE_TSTATES,) * 2):
            return describe_data(self.data)
        return f"Data, {count_of(self.bits, 'bit')}"

    @property
    def tstates(self) -> int:
        bits = _bits_tstates(self.data, self.bits, sum(self.zero), sum(self.one))
        return bits + self.tail_tstates


@dataclass(frozen=True)
class Symbol:
    start: int  # EDGE, NO_EDGE, LOW or HIGH
    pulses: tuple[int, ...]


@dataclass(frozen=True)
class Generalized(Block):
    """A pilot and data, each spelled in its own alphabet of pulse patterns."""

    pilot_symbols: tuple[Symbol, ...]
    pilot: bytes  # three bytes for each run: a symbol, and a 16-bit count
    symbols: tuple[Symbol, ...]
    count: int
    data: bytes
    pause_ms: int

    @property
    def symbol_bits(self) -> int:
        return max(0, len(self.symbols) - 1).bit_length()

    @property
    def description(self) -> str:
        return f"Generalized data, {count_of(len(self.data), 'byte')}"

    @property
    def tstates(self) -> int:
        lengths = [sum(symbol.pulses) for symbol in self.pilot_symbols]
        pilot = sum(lengths[n] * count for n, count in struct.iter_unpack("<BH", self.pilot))
        mean = sum(sum(symbol.pulses) for symbol in self.symbols) // max(1, len(self.symbols))
        return int(pilot) + mean * self.count + self.pause_ms * MS_TSTATES


@dataclass(frozen=True)
class DirectRecording(Block):
    """One bit for the level of each sample."""

    data: bytes
    sample_tstates: int
    last_byte_bits: int = 8
    pause_ms: int = 0

    @property
    def samples(self) -> int:
        return max(0, 8 * len(self.data) - 8 + self.last_byte_bits)

    @property
    def description(self) -> str:
        return f"Direct recording, {self.tstates / TAPE_HZ:.1f} s"

    @property
    def tstates(self) -> int:
        return self.samples * self.sample_tstates + self.pause_ms * MS_TSTATES


@dataclass(frozen=True)
class Recording(Block):
    """Pulses measured from sound."""

    lengths: bytes  # in samples, as 32-bit little-endian numbers
    rate_hz: int
    first_level: int | None = None  # None: carry on from the last block
    pause_ms: int = 0
    decoded: RomBlock | None = None  # what the ROM would read from it
    lead_pulses: int = 0  # how many come before the decoded bits

    @property
    def description(self) -> str:
        if self.decoded:
            return f"{self.decoded.description} (recorded)"
        return f"Recording, {self.tstates / TAPE_HZ:.1f} s"

    @property
    def tstates(self) -> int:
        import numpy as np

        samples = int(np.frombuffer(self.lengths, "<u4").sum(dtype=np.int64))
        return samples * TAPE_HZ // self.rate_hz + self.pause_ms * MS_TSTATES


@dataclass(frozen=True)
class Pause(Block):
    pause_ms: int

    @property
    def description(self) -> str:
        return f"Pause, {self.pause_ms} ms"

    @property
    def tstates(self) -> int:
        return self.pause_ms * MS_TSTATES
