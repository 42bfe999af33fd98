"""The board of the ZX80 and ZX81, with a television."""

import itertools

import numpy as np

from zxemu.arguments import whole_number
from zxemu.board.board import Board
from zxemu.board.frame import PAPER_LEFT_PIXELS, PICTURE_WIDTH_PIXELS
from zxemu.board.glyphs import Cells, Font, count_readable, glyphs_of
from zxemu.board.options import Options
from zxemu.core.records import Array
from zxemu.core.systems.zx8x import state
from zxemu.core.systems.zx8x.state import LINE_TSTATES, SLOT_BYTES, Zx8x
from zxemu.core.z80.state import NEVER
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import Model

_IDLE_BUS = 0x40
_USUAL_RAM_BYTES = 0x4000
_LONGEST_HEARD_FRAME_TSTATES = 96_000  # all that the mixer has room for at its highest rate
_BLACK_ON_WHITE = 0x38

# The set is adjusted so that the ROM's text has the place in the picture that a Spectrum's has.
_SETS = {50: (310, 296, 48), 60: (262, 240, 24)}  # lines: in a frame, shown, above the text
_FIRST_SHOWN_LINE = 9

# Programs that make their own picture put it a little differently: as (down, right) in pixels.
_DISPLACEMENTS = sorted(
    itertools.product(range(-4, 4), range(-4, 4, 2)), key=lambda shift: sum(map(abs, shift))
)


class Zx8xBoard(Board):
    z: Zx8x
    slot_bits = 10

    def __init__(self, model: Model, rom: bytes, options: Options) -> None:
        super().__init__(model, rom, options, Zx8x())
        z, tv, circuit = self.z, self.z.television, model.sync_circuit
        assert circuit
        z.has_line_timer = circuit.has_line_timer
        z.memory[state.EMPTY_START :][:SLOT_BYTES] = _IDLE_BUS
        z.memory[state.ROM_START :][: len(rom)] = np.frombuffer(rom, np.uint8)
        z.next_edge_at = 0 if z.has_line_timer else NEVER
        self._addon_ram: tuple[tuple[range, int], ...] = ()
        self._fit_ram(options.ram_k)
        self.tune(options.refresh_hz or 50)
        tv.border_pixels = state.WHITE * 0x101
        tv.first_shown_line = _FIRST_SHOWN_LINE
        tv.first_shown_tstate = circuit.sync_to_text_tstates - PAPER_LEFT_PIXELS // 2

    def _fit_ram(self, ram_k: int) -> None:
        """Address lines that the RAM has no use for are not decoded. Up to 16K, A15 is one."""
        z, self._ram_bytes = self.z, ram_k * 1024
        slots = np.arange(len(z.read_offsets)) * SLOT_BYTES
        is_ram, in_rom = slots & 0x4000 != 0, slots & 0x1FFF
        ram = state.RAM_START + slots % min(self._ram_bytes, _USUAL_RAM_BYTES)
        rom = np.where(in_rom < len(self.rom), state.ROM_START + in_rom, state.EMPTY_START)
        for addresses, start in (*self._addon_ram, (self.bank_locations(0), state.RAM_START)):
            span = slice(addresses.start // SLOT_BYTES, addresses.stop // SLOT_BYTES)
            is_ram[span], ram[span] = True, slots[span] - addresses.start + start
        z.read_offsets[:] = np.where(is_ram, ram, rom) - slots
        z.write_offsets[:] = np.where(is_ram, ram, state.DISCARD_START) - slots
        z.has_m1not = self._ram_bytes > _USUAL_RAM_BYTES
        z.is_expanded = z.has_m1not or bool(self._addon_ram)

    def add_ram(self, addresses: range, location: int) -> None:
        """Show an add-on's RAM, which starts at that location, wherever a RAM pack is not."""
        self._addon_ram += ((addresses, location),)
        self._fit_ram(self.ram_k)

    def tune(self, refresh_hz: int) -> None:
        tv = self.z.television
        self.z.is_50_hz = refresh_hz == 50
        tv.frame_lines, tv.shown_lines, self._text_top_line = _SETS[refresh_hz]

    def bank_locations(self, bank: int) -> range:
        return range(state.RAM_START, state.RAM_START + self._ram_bytes)

    @property
    def frame_tstates(self) -> int:
        return self.z.t - self.z.television.frame_started_at

    def set_frame_tstates(self, tstates: int) -> None:
        """Move the beam."""
        z, tv = self.z, self.z.television
        tstates = whole_number(tstates, "frame_tstates", tv.frame_lines * LINE_TSTATES - 1)
        tv.frame_started_at = z.frame_origin = z.t - tstates
        tv.line, tv.line_started_at = tstates // LINE_TSTATES, z.t - tstates % LINE_TSTATES

    def set_tstates(self, tstates: int) -> None:
        self.z.t = tstates

    @property
    def last_frame_tstates(self) -> int:
        return self.z.television.last_frame_tstates

    @property
    def is_synced(self) -> bool:
        tv = self.z.television
        return bool(tv.last_frame_had_picture) and not tv.last_bounce_lines

    def _last_raster(self) -> Array:
        tv = self.z.television
        rasters = tv.rasters.view(np.uint8).reshape(2, -1, PICTURE_WIDTH_PIXELS)
        return rasters[tv.raster_number ^ 1, : tv.shown_lines]

    def picture(self) -> Array:
        return self._last_raster() & 15

    def sound(self) -> Array:
        """These machines have no speaker, but a sound board has."""
        rate, logs = self.options.sample_rate, self.z.sound
        has_sound = logs.frames[logs.number - 1].has_ay
        if has_sound and self.last_frame_tstates <= _LONGEST_HEARD_FRAME_TSTATES:
            return self._mixed_sound()
        end = self.z.television.frame_started_at
        first, last = (
            time * rate // self.model.clock_hz for time in (end - self.last_frame_tstates, end)
        )
        return np.zeros((last - first, 2) if self.options.stereo else last - first, np.int16)

    def cells(self, font: Font) -> Cells:
        tv = self.z.television
        best = np.zeros((24, 32), np.uint64)
        if tv.last_frame_had_picture:
            raster, most_readable = self._last_raster(), -1
            is_ink = (raster == state.BLACK) | (raster >= state.COLOURED_INK)
            for down, right in _DISPLACEMENTS:
                top = self._text_top_line + tv.last_bounce_lines + down
                paper = is_ink[top:, PAPER_LEFT_PIXELS + right :][:192, :256]
                glyphs = glyphs_of(np.packbits(paper, axis=1))
                if (readable := count_readable(glyphs, font)) > most_readable:
                    best, most_readable = glyphs, readable
                if readable == glyphs.size:
                    break
        return Cells(best, np.full(best.shape, _BLACK_ON_WHITE, np.uint8))

    def restore(self, snapshot: Snapshot) -> None:
        self._fit_ram(len(snapshot.banks[0]) // 1024)
        super().restore(snapshot)
