"""The board of the Spectrum and Timex machines."""

import functools
from collections.abc import Iterable

import numpy as np

from zxemu.arguments import whole_number
from zxemu.board.board import AnyDevice, Board
from zxemu.board.families.spectrum_studio import Studio, canvas
from zxemu.board.families.ula_screen import cells_of
from zxemu.board.frame import PALETTE, Frame
from zxemu.board.glyphs import Cells, Font
from zxemu.board.options import Options
from zxemu.board.workspace import workspace
from zxemu.core.records import Array
from zxemu.core.sound.state import HEARD_FRAMES
from zxemu.core.systems.spectrum import state, ulaplus
from zxemu.core.systems.spectrum.state import (
    PAGE_BYTES,
    PAPER_LINES,
    SCREEN_BYTES,
    Spectrum,
)
from zxemu.formats.snapshot.contents import BANK_BYTES, Cartridge, Chunk, Snapshot
from zxemu.models import FloatingBus, Model, Paging, Ula

_SPEAKER, _MIC = 0x10, 0x08


@functools.cache
def _delay_table(ula: Ula, lateness_tstates: int) -> Array:
    # The gate array's pattern is a T-state out of step with its fetches, and has one more.
    line = np.resize(np.array(ula.delays, np.uint8), 128 if ula.contends_without_mreq else 129)
    lines = np.zeros((PAPER_LINES, ula.line_tstates), np.uint8)
    lines[:, : len(line)] = line
    return np.pad(lines.ravel(), (ula.first_contended_tstate + lateness_tstates, 0))


class SpectrumBoard(Board):
    z: Spectrum
    slot_bits = 13
    _ulaplus: ulaplus.UlaPlus | None = None

    def __init__(self, model: Model, rom: bytes, options: Options) -> None:
        super().__init__(model, rom, options, Spectrum())
        z, ula = self.z, model.ula
        assert ula
        self._ula = ula
        self._studio_key = Studio, ula.border_lines, options.sample_rate, options.stereo
        z.line_tstates = ula.line_tstates
        z.frame_tstates = ula.frame_tstates
        z.top_border_lines = ula.border_lines[0]
        z.picture_lines = PAPER_LINES + sum(ula.border_lines)
        z.border_step_tstates, z.latches_fe_late = ula.border_step_tstates, ula.latches_fe_late
        z.contended_banks = sum(1 << bank for bank in ula.contended_banks)
        z.contends_without_mreq, z.snows = ula.contends_without_mreq, ula.snows
        z.floats_everywhere = ula.floating_bus == FloatingBus.ULA
        z.floats_on_printer_ports = ula.floating_bus == FloatingBus.AMSTRAD
        z.is_scld, z.has_upper_ram = model.paging == Paging.TIMEX, 0 in model.banks
        z.idle_fe_bits = model.idle_fe_bits
        bank_7_page = state.RAM_PAGE + 2 * 7 if 7 in model.banks else state.NO_SCREEN
        z.second_screen_page = state.FIRST_SCREEN_PAGE + 1 if z.is_scld else bank_7_page
        z.page_targets[:] = state.NO_SCREEN
        z.page_targets[state.FIRST_SCREEN_PAGE] = 0
        if z.second_screen_page != state.NO_SCREEN:
            z.page_targets[z.second_screen_page] = PAGE_BYTES
        self._fit_board(options.late_timing, options.issue2)
        self.insert_cartridge(Cartridge())

    def _fit_board(self, late_timing: bool, issue2: bool) -> None:
        z, ula = self.z, self._ula
        self._is_issue2 = issue2
        # A late board's INT is noticed a T-state sooner, which makes all that follows seem later.
        z.has_late_timing = late_timing
        z.interrupt_tstates = ula.interrupt_tstates + late_timing
        z.first_paper_tstate = ula.first_paper_tstate + late_timing
        z.first_fetch_tstate = ula.first_fetch_tstate + late_timing
        delays = _delay_table(ula, int(late_timing))
        z.delays[: len(delays)] = delays
        echoed_bits = _SPEAKER | (_MIC if issue2 and self.model.has_issue2_board else 0)
        z.ear_echo_bits = echoed_bits if self.model.ear_echoes_speaker else 0

    def connect(self, devices: Iterable[AnyDevice]) -> None:
        super().connect(devices)
        states = (device.state for device in self.devices.values())
        self._ulaplus = next((each for each in states if isinstance(each, ulaplus.UlaPlus)), None)

    @property
    def _pages(self) -> Array:
        return self.z.memory.reshape(-1, PAGE_BYTES)

    def insert_cartridge(self, cartridge: Cartridge) -> None:
        """Lay out everything but the RAM, with this cartridge in place of any other."""
        z, pages = self.z, self._pages
        images = np.frombuffer(self.rom, np.uint8).reshape(-1, PAGE_BYTES)
        pages[state.DOCK_PAGE : state.EMPTY_PAGE + 1] = 0xFF
        if z.is_scld and len(images) > 2:  # the EXROM answers in every chunk
            images, pages[state.EXROM_PAGE : state.EXROM_PAGE + 8] = images[:2], images[2]
        pages[state.ROM_PAGE : state.ROM_PAGE + len(images)] = images
        self._cartridge, z.translations[:] = cartridge, 0
        for page, chunk in self._cartridge_pages():
            pages[page] = np.frombuffer(chunk.data, np.uint8)
        z.writable_dock_chunks, z.writable_exrom_chunks, z.writable_rom_chunks = (
            sum(chunk.writable << number for number, chunk in bank.items())
            for bank in (cartridge.dock, cartridge.exrom, cartridge.home)
        )

    def _cartridge_banks(self) -> list[tuple[dict[int, Chunk], list[int]]]:
        """The cartridge's DOCK, EXROM and HOME chunks, each with the page for every chunk."""
        home = [state.ROM_PAGE, state.ROM_PAGE + 1]
        home += [state.RAM_PAGE + 2 * bank + half for bank in (5, 2, 0) for half in (0, 1)]
        return [
            (self._cartridge.dock, [state.DOCK_PAGE + number for number in range(8)]),
            (self._cartridge.exrom, [state.EXROM_PAGE + number for number in range(8)]),
            (self._cartridge.home, home),
        ]

    def _cartridge_pages(self) -> list[tuple[int, Chunk]]:
        banks = self._cartridge_banks()
        return [(pages[number], chunk) for bank, pages in banks for number, chunk in bank.items()]

    def reset(self) -> None:
        super().reset()
        self.map_memory()

    def map_memory(self) -> None:
        """After a change to the paging ports."""
        self.library.call("map_memory", self.z)

    def forget_frames(self) -> None:
        for _ in range(max(state.KEPT_FRAMES, HEARD_FRAMES)):
            self.library.call("start_logs", self.z)

    def set_video_mode(self, mode: int) -> None:
        self.z.port_ff = self.z.port_ff & 0xC0 | mode & 0x3F
        self.map_memory()

    def bank_locations(self, bank: int) -> range:
        start = state.RAM_PAGE * PAGE_BYTES + bank * BANK_BYTES
        return range(start, start + BANK_BYTES)

    def write_at(self, locations: Array, values: Array) -> None:
        """What is put on the screen shows in the whole of the frame in progress."""
        super().write_at(locations, values)
        pages, offsets = np.divmod(locations, PAGE_BYTES)
        screens = self.z.page_targets[pages]
        is_shown = (screens != state.NO_SCREEN) & (offsets < SCREEN_BYTES)
        if is_shown.any():
            z, log = self.z, self.z.logs[self.z.log_number]
            targets, shown = (screens + offsets)[is_shown], values[is_shown]
            is_own = targets < ulaplus.UPPER_SCREENS
            log.screens[targets[is_own]] = shown[is_own]
            if self._ulaplus:
                upper_screens = self._ulaplus.frames[z.log_number].upper_screens
                upper_screens[targets[~is_own] - ulaplus.UPPER_SCREENS] = shown[~is_own]
            by_target = np.empty(state.LAST_TARGET + 1, np.uint8)
            by_target[targets] = shown
            events = np.flatnonzero(np.isin(log.event_targets[: log.event_count], targets))
            log.event_values[events] = by_target[log.event_targets[events]]

    @property
    def frame_tstates(self) -> int:
        return self.z.t

    def set_frame_tstates(self, tstates: int) -> None:
        z = self.z
        tstates = whole_number(tstates, "frame_tstates", z.frame_tstates - 1)
        z.epoch, z.t = z.epoch + z.t - tstates, tstates

    def set_tstates(self, tstates: int) -> None:
        self.z.epoch = tstates - self.z.t

    @property
    def last_frame_tstates(self) -> int:
        return self.z.frame_tstates + self.z.pace.last_overrun_tstates

    @property
    def palette(self) -> Array:
        coloured = self._coloured_picture()
        return coloured[1] if coloured else PALETTE

    def picture(self) -> Array:
        coloured = self._coloured_picture()
        return coloured[0] if coloured else self._plain_picture()

    def last_frame(self) -> Frame:
        image, palette = self._coloured_picture() or (self._plain_picture(), PALETTE)
        return Frame(image, self.sound(), self.last_frame_tstates, palette=palette)

    def _coloured_picture(self) -> tuple[Array, Array] | None:
        if not self._ulaplus:
            return None
        from zxemu.board.families.spectrum_ulaplus import coloured_picture

        return coloured_picture(self.z, self._ulaplus)

    def _plain_picture(self) -> Array:
        z = self.z
        is_wide = z.logs[z.log_number - 1].has_hi_res != 0
        picture, image = workspace(canvas, self._ula.border_lines, is_wide)
        self.library.call("draw_picture", z, picture)
        return image.repeat(2, axis=0) if is_wide else image.copy()

    def sound(self) -> Array:
        return self._mixed_sound()

    def next_frame(self) -> Frame:
        z, outside = self.z, self.outside
        if outside.observers or outside.user_ports or self._ulaplus:
            return super().next_frame()
        studio = workspace(*self._studio_key)
        studio.run_frame(z.as_argument, studio.take.as_argument)
        if not studio.take.is_complete:
            self.finish_frame(z.frame_deadline)
            return self.last_frame()
        samples = studio.samples(studio.sound.sample_count)
        return Frame(studio.image.copy(), samples.copy(), self.last_frame_tstates)

    def shown_pages(self) -> tuple[int, int, int]:
        """The Timex mode now, and the pages of the first and second screens in that mode."""
        z, chip = self.z, self._ulaplus
        timex_mode = int(chip.registers[ulaplus.TIMEX_MODE]) if chip else 0
        mode, lower, _ = ulaplus.shown_screens(z, z.video_mode, timex_mode)
        page = z.second_screen_page if lower else state.FIRST_SCREEN_PAGE
        return mode, page, page + 1

    def cells(self, font: Font) -> Cells:
        mode, *pages = self.shown_pages()
        first, second = self._pages[pages]
        cells = cells_of(first, second, mode)
        attributes = cells.attributes
        chip = self._ulaplus
        if not (chip and chip.registers[ulaplus.MODE] & ulaplus.PALETTE_ON):
            return cells
        tables = chip.registers[: ulaplus.COLOURS].reshape(4, 2, 8)  # of inks, then papers
        inks = tables[attributes >> 6, int(mode & state.HI_RES != 0), attributes & 7]
        papers = tables[attributes >> 6, 1, attributes >> 3 & 7]
        return Cells(cells.glyphs, attributes, inks != papers)

    def capture(self, snapshot: Snapshot) -> None:
        super().capture(snapshot)
        snapshot.frame_tstates, snapshot.port_fe = self.z.t, self.z.port_fe
        snapshot.late_timing, snapshot.issue2 = bool(self.z.has_late_timing), self._is_issue2
        dock, exrom, home = (
            {n: Chunk(bytes(self._pages[pages[n]]), chunk.writable) for n, chunk in bank.items()}
            for bank, pages in self._cartridge_banks()
        )
        snapshot.cartridge = Cartridge(dock, exrom, home)

    def restore(self, snapshot: Snapshot) -> None:
        z, options = self.z, self.options
        self._fit_board(
            options.late_timing or snapshot.late_timing, options.issue2 or snapshot.issue2
        )
        if z.is_scld:
            self.insert_cartridge(snapshot.cartridge)
        super().restore(snapshot)
        z.t, z.port_fe = snapshot.frame_tstates % z.frame_tstates, snapshot.port_fe & 0x1F
        z.sound.speaker = z.port_fe >> 3
