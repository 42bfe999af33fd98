"""A ZX80's or ZX81's sync circuits, and the television that they drive."""

import numpy as np

from zxemu.board.device import Device
from zxemu.board.families.zx8x import Zx8xBoard
from zxemu.board.options import Options
from zxemu.board.sections import COUNT, FLAG, TIME, TIME_OR_NEVER, WORD, Field, Section, require
from zxemu.core.records import Array
from zxemu.core.systems.zx8x.state import COLOURED_INK, LINE_TSTATES, WHITE
from zxemu.core.systems.zx8x.television import FEWEST_HELD_LINES, MOST_HELD_LINES
from zxemu.core.z80.state import NEVER
from zxemu.formats.snapshot.packing import pack_array, unpack_array
from zxemu.models import Model

_LONGEST_LAG_TSTATES = 4 * LINE_TSTATES  # they catch up in steps, so none may be far behind


class SyncCircuits(Device[Zx8xBoard]):
    name = "sync"
    is_always_saved = True
    layout = {
        "address_bus": Field("bus_address", WORD),
        "hsync": Field("hsync", FLAG),
        "vsync": Field("vsync", FLAG),
        "fetches_since_int": Field("m1_chain", (0, 7)),
        "character_row": Field("line_counter", (0, 7)),
        "nmi_enabled": Field("nmi_generator", FLAG),
        "timer_edge_at": Field("next_edge_at", TIME_OR_NEVER),
        "nmi_pulse_at": Field("wait_from", TIME_OR_NEVER),
        "50_hz": Field("is_50_hz", FLAG),
    }

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.sync_circuit is not None

    def reset(self) -> None:
        self.board.z.nmi_generator, self.board.z.wait_from = 0, NEVER

    def load(self, section: Section) -> None:
        super().load(section)
        z = self.board.z
        require(abs(z.next_edge_at - (z.t if z.has_line_timer else NEVER)) < _LONGEST_LAG_TSTATES)
        require(z.wait_from == NEVER or abs(z.wait_from - z.t) < _LONGEST_LAG_TSTATES)
        self.board.tune(50 if z.is_50_hz else 60)


class Television(Device[Zx8xBoard]):
    name = "television"
    is_always_saved = True
    layout = {
        "in_sync_pulse": Field("television.sync", FLAG),
        "pulse_began_at": Field("television.sync_started_at", TIME),
        "line": Field("television.line", (0, 420)),
        "line_began_at": Field("television.line_started_at", TIME),
        "line_locked": Field("television.line_is_locked", FLAG),
        "lines_locked": Field("television.locked_lines", COUNT),
        "frame_began_at": Field("television.frame_started_at", TIME),
        "frame_locked": Field("television.frame_is_locked", FLAG),
        "bounce": Field("television.bounce_lines", (0, 20)),
        "last_bounce": Field("television.last_bounce_lines", (0, 20)),
        "last_was_picture": Field("television.last_frame_had_picture", FLAG),
        "last_tstates": Field("television.last_frame_tstates", (0, 1 << 20)),
        "earlier_tstates": Field("television.earlier_frame_tstates", (0, 1 << 20)),
        "vsync_ended_at": Field("television.vsync_ended_at", TIME),
        "vsync_interval": Field("television.vsync_interval_lines", TIME),
        "hold": Field("television.hold_lines", (-MOST_HELD_LINES, MOST_HELD_LINES)),
    }

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.sync_circuit is not None

    def _rasters(self) -> dict[str, Array]:
        tv = self.board.z.television
        both = tv.rasters.view(np.uint8).reshape(2, -1)
        return {"pixels": both[tv.raster_number], "last_pixels": both[tv.raster_number ^ 1]}

    def save(self) -> Section:
        return super().save() | {key: pack_array(each) for key, each in self._rasters().items()}

    def load(self, section: Section) -> None:
        super().load(section)
        for key, raster in self._rasters().items():
            if key in section:
                pixels = unpack_array(section[key], np.uint8, len(raster))
                require(
                    pixels.max(initial=0) <= COLOURED_INK | WHITE, f"{key} has an unknown colour"
                )
                raster[: len(pixels)] = pixels
        now, tv = self.board.tstates, self.board.z.television
        require(abs(tv.line_started_at - now) < _LONGEST_LAG_TSTATES and tv.locked_lines <= now)
        require(0 <= now - tv.frame_started_at < (tv.line + 8) * 2 * LINE_TSTATES)
        require(FEWEST_HELD_LINES <= tv.frame_lines + tv.hold_lines <= MOST_HELD_LINES)
        self.board.z.frame_origin = tv.frame_started_at
