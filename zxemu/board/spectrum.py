"""The hardware of the Spectrum and Timex machines."""

import functools

import numpy as np

from zxemu.arguments import whole_number
from zxemu.board.board import PICTURE_WIDTH_PIXELS, Hardware
from zxemu.board.glyphs import Cells, glyphs_of, read_font
from zxemu.board.options import Options
from zxemu.board.synthesis import synthesiser
from zxemu.board.workspace import workspace
from zxemu.core.chips.state import AY_USED_BITS
from zxemu.core.records import Array
from zxemu.core.systems.spectrum import state
from zxemu.core.systems.spectrum.state import (
    PAGE_BYTES,
    PAPER_LINES,
    SCREEN_BYTES,
    Picture,
    Spectrum,
)
from zxemu.formats.snapshot.contents import BANK_BYTES, Cartridge, Chunk, Snapshot
from zxemu.models import AyPorts, Model, Paging, Ula

_FONT_ADDRESS, _FONT_BYTES = 0x3D00, 96 * 8
_CHARS = 0x5C36  # the system variable that points 256 bytes below the font in use
_SPEAKER, _MIC = 0x10, 0x08
_BITMAP_BYTES = 0x1800

# Port 7FFD and port 1FFD as they are in 48 BASIC, with paging locked.
_48K_MODE_PORTS = 0x30, 0x04


@functools.cache
def _delay_table(ula: Ula, lateness_tstates: int) -> Array:
    # The gate array's pattern is a T-state out of step with its fetches, and has one more.
    line = np.resize(np.array(ula.delays, np.uint8), 128 if ula.contends_without_mreq else 129)
    lines = np.zeros((PAPER_LINES, ula.line_tstates), np.uint8)
    lines[:, : len(line)] = line
    return np.pad(lines.ravel(), (ula.first_contended_tstate + lateness_tstates, 0))


def _bitmap_rows(screen: Array) -> Array:
    return screen[:_BITMAP_BYTES].reshape(3, 8, 8, 32).transpose(0, 2, 1, 3).reshape(-1, 32)


class SpectrumHardware(Hardware[Spectrum]):
    slot_bits = 13

    def __init__(self, spec: Model, rom: bytes, options: Options) -> None:
        super().__init__(spec, rom, options, Spectrum())
        z, ula = self.z, spec.ula
        assert ula
        self._ula = ula
        z.line_tstates = ula.line_tstates
        z.frame_tstates = z.last_frame_tstates = ula.frame_tstates
        z.top_border_lines = ula.border_lines[0]
        z.picture_lines = PAPER_LINES + sum(ula.border_lines)
        z.contended_banks = sum(1 << bank for bank in ula.contended_banks)
        z.contends_without_mreq, z.snows = ula.contends_without_mreq, ula.snows
        z.floating_bus, z.paging, z.ay_ports = ula.floating_bus, spec.paging, spec.ay
        z.has_disk_controller, z.ram_k = spec.has_disk_controller, spec.ram_k
        z.has_kempston_socket, z.idle_fe_bits = spec.has_kempston_socket, spec.idle_fe_bits
        self._fit_board(options.late_timing, options.issue2)
        self.insert_cartridge(Cartridge())
        self.reset()
        self.forget_frames()

    def _fit_board(self, late_timing: bool, issue2: bool) -> None:
        z, ula = self.z, self._ula
        self.late_timing, self.issue2 = late_timing, issue2
        # A late board's INT is noticed a T-state sooner, which makes all that follows seem later.
        z.has_late_timing = late_timing
        z.interrupt_tstates = ula.interrupt_tstates + late_timing
        z.first_paper_tstate = ula.first_paper_tstate + late_timing
        z.first_fetch_tstate = ula.first_fetch_tstate + late_timing
        delays = _delay_table(ula, int(late_timing))
        z.delays[: len(delays)] = delays
        echoed_bits = _SPEAKER | (_MIC if issue2 and self.spec.has_issue2_board else 0)
        z.ear_echo_bits = echoed_bits if self.spec.ear_echoes_speaker else 0

    @property
    def _pages(self) -> Array:
        return self.z.memory.reshape(-1, PAGE_BYTES)

    def insert_cartridge(self, cartridge: Cartridge) -> None:
        """Lay out everything but the RAM, with this cartridge in place of any other."""
        z, pages = self.z, self._pages
        images = np.frombuffer(self.rom, np.uint8).reshape(-1, PAGE_BYTES)
        pages[state.DOCK_PAGE : state.EMPTY_PAGE + 1] = 0xFF
        if self.spec.ay == AyPorts.TIMEX:  # the EXROM answers in every chunk
            images, pages[state.EXROM_PAGE : state.EXROM_PAGE + 8] = images[:2], images[2]
        pages[state.ROM_PAGE : state.ROM_PAGE + len(images)] = images
        self._cartridge = cartridge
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
        z = self.z
        z.port_7ffd = z.port_1ffd = z.port_f4 = z.port_ff = z.ay.selected = 0
        z.disk_controller.buffer[:] = z.ay.registers[:] = z.ay.steps[:] = z.ay.counters[:] = 0
        z.logs[z.log_number].ay.buffer[:] = z.ay.buffer
        self.library.call("map_memory", z.pointer)

    def forget_frames(self) -> None:
        """Make it as if the machine had long looked and sounded as it does now."""
        for _ in range(state.KEPT_FRAMES):
            self.library.call("start_log", self.z.pointer)

    def set_video_mode(self, mode: int) -> None:
        self.z.port_ff = self.z.port_ff & 0xC0 | mode & 0x3F
        self.library.call("map_memory", self.z.pointer)

    def write(self, addresses: Array, values: Array) -> None:
        """What is put on the screen shows in the whole of the frame in progress."""
        super().write(addresses, values)
        screens, offsets = self.z.screen_offsets[addresses >> 13], addresses & (PAGE_BYTES - 1)
        is_shown = (screens != state.NO_SCREEN) & (offsets < SCREEN_BYTES)
        if is_shown.any():
            log = self.z.logs[self.z.log_number]
            targets = (screens + offsets)[is_shown]
            log.screens[targets] = values[is_shown]
            events = np.flatnonzero(np.isin(log.event_targets[: log.event_count], targets))
            log.event_values[events] = log.screens[log.event_targets[events]]

    @property
    def frame_tstates(self) -> int:
        return self.z.t

    def set_frame_tstates(self, tstates: int) -> None:
        z = self.z
        tstates = whole_number(tstates, "frame_tstates", z.frame_tstates - 1)
        z.epoch, z.t = z.epoch + z.t - tstates, tstates

    def picture(self) -> Array:
        picture, lines = workspace(Picture), self.z.picture_lines
        self.library.call("draw_picture", self.z.pointer, picture.pointer)
        width = PICTURE_WIDTH_PIXELS << picture.is_wide
        image = picture.words.view(np.uint8)[: lines * width].reshape(lines, width)
        return image.repeat(2, axis=0) if picture.is_wide else image.copy()

    def sound(self) -> Array:
        sound = synthesiser(self.options.sample_rate, self.options.stereo)
        self.library.call("make_sound", self.z.pointer, sound.pointer)
        samples = sound.samples[: sound.sample_count * sound.channel_count].copy()
        return samples.reshape(-1, 2) if self.options.stereo else samples

    def cells(self) -> Cells:
        mode, pages = self.z.video_mode, self._pages
        first = pages[state.RAM_PAGE + 2 * 5]
        second = pages[state.RAM_PAGE + (11 if self.spec.paging == Paging.TIMEX else 2 * 7)]
        screen = second if mode & state.SECOND_SCREEN else first
        rows, attributes = _bitmap_rows(screen), screen[_BITMAP_BYTES:SCREEN_BYTES].reshape(24, 32)
        if mode & state.HI_RES:
            rows = np.stack([rows, _bitmap_rows(second)], axis=2).reshape(-1, 64)
            ink = mode >> 3 & 7
            attributes = np.full((24, 64), 0x40 | (7 - ink) << 3 | ink, np.uint8)
        elif mode & state.HI_COLOUR:
            attributes = _bitmap_rows(second)[4::8]
        return Cells(glyphs_of(rows), attributes)

    def rom_font(self) -> dict[int, str]:
        start = (len(self.rom) // BANK_BYTES - 1) * BANK_BYTES + _FONT_ADDRESS
        return read_font(self.rom[start : start + _FONT_BYTES], ord(" "), "48k")

    def font(self) -> dict[int, str]:
        """With the program's own font too, if CHARS points to one."""
        address = self.read_word(_CHARS) + 0x100
        if not BANK_BYTES + SCREEN_BYTES <= address <= 0x10000 - _FONT_BYTES:
            return self.rom_font()
        return read_font(self.read_bytes(address, _FONT_BYTES), ord(" "), "48k") | self.rom_font()

    def _bank(self, number: int) -> Array:
        return self.z.memory[state.RAM_PAGE * PAGE_BYTES + number * BANK_BYTES :][:BANK_BYTES]

    def capture(self, snapshot: Snapshot) -> None:
        z = self.z
        snapshot.banks = {bank: bytes(self._bank(bank)) for bank in self.spec.banks}
        snapshot.frame_tstates, snapshot.port_fe = z.t, z.port_fe
        snapshot.port_7ffd, snapshot.port_1ffd = z.port_7ffd, z.port_1ffd
        snapshot.port_f4, snapshot.port_ff = z.port_f4, z.port_ff
        snapshot.ay_selected, snapshot.ay_registers = z.ay.selected, bytes(z.ay.registers)
        snapshot.late_timing, snapshot.issue2 = self.late_timing, self.issue2
        dock, exrom, home = (
            {n: Chunk(bytes(self._pages[pages[n]]), chunk.writable) for n, chunk in bank.items()}
            for bank, pages in self._cartridge_banks()
        )
        snapshot.cartridge = Cartridge(dock, exrom, home)

    def restore(self, snapshot: Snapshot) -> None:
        z, paging = self.z, self.spec.paging
        self._fit_board(self.late_timing or snapshot.late_timing, self.issue2 or snapshot.issue2)
        if paging == Paging.TIMEX:
            self.insert_cartridge(snapshot.cartridge)
            z.port_f4, z.port_ff = snapshot.port_f4, snapshot.port_ff
        elif paging != Paging.NONE:
            ports = snapshot.port_7ffd, snapshot.port_1ffd
            z.port_7ffd, port_1ffd = ports if len(snapshot.banks) == 8 else _48K_MODE_PORTS
            z.port_1ffd = port_1ffd if paging == Paging.AMSTRAD else 0
        for number, data in snapshot.banks.items():
            self._bank(number)[:] = np.frombuffer(data, np.uint8)
        z.t, z.port_fe = snapshot.frame_tstates % z.frame_tstates, snapshot.port_fe & 0x1F
        z.ay.selected = snapshot.ay_selected
        z.ay.registers[:] = np.frombuffer(snapshot.ay_registers, np.uint8) & AY_USED_BITS
        self.library.call("map_memory", z.pointer)
        self.forget_frames()
