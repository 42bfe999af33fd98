"""The board of the ZX Spectrum Next. Its `tstates` are ticks of 28 MHz, at any speed of the CPU."""

from typing import cast

import numpy as np

from zxemu.arguments import whole_number
from zxemu.board.board import Board
from zxemu.board.families import next_screen, next_sound
from zxemu.board.families.next_settings import FIRMWARE_WRITES, POWER_ON, SOFT_RESET
from zxemu.board.glyphs import Cells, Font
from zxemu.board.options import Options
from zxemu.core.records import Array
from zxemu.core.systems.next import registers, state
from zxemu.core.systems.next.control import HARD_RESET, Access
from zxemu.core.systems.next.control import SOFT_RESET as WAS_SOFT
from zxemu.core.systems.next.state import PAGE_BYTES, Next
from zxemu.core.systems.next.video_state import Video
from zxemu.formats.snapshot.contents import BANK_BYTES
from zxemu.models import Model

_KEEPS_PORT_ENABLES = 0x80  # clear in NextReg 85, and set in 89


class NextBoard(Board):
    z: Next
    slot_bits = 13

    def __init__(self, model: Model, rom: bytes, options: Options) -> None:
        super().__init__(model, rom, options, Next())
        z = self.z
        self.system_memory[:] = self.system_memory_at_power_on()
        z.memory[state.EMPTY_PAGE * PAGE_BYTES :][:PAGE_BYTES] = 0xFF
        z.timing, z.is_60_hz = state.AS_PLUS_3, options.refresh_hz == 60
        self.apply_settings()
        z.last_frame_ticks = z.frame_ticks

    # Starting

    @property
    def system_memory(self) -> Array:
        """The 256K that hold the ROMs, and the RAM of DivMMC and the Multiface."""
        return self.z.memory[state.ROM_PAGE * PAGE_BYTES : state.EMPTY_PAGE * PAGE_BYTES]

    def system_memory_at_power_on(self) -> Array:
        pages = np.zeros((state.EMPTY_PAGE - state.ROM_PAGE, PAGE_BYTES), np.uint8)
        images = np.frombuffer(self.rom, np.uint8).reshape(-1, PAGE_BYTES)
        pages[: len(images) - 1] = images[:-1]  # DivMMC's ROM follows the machine's
        pages[state.MULTIFACE_PAGE - state.ROM_PAGE] = images[-1]
        return pages.ravel()

    def reset(self) -> None:
        """A hard reset. zxemu does the work of the board's firmware, and starts the ROM."""
        z = self.z
        self._check_is_between_instructions()
        self.system_memory[:] = self.system_memory_at_power_on()
        self.write_register(registers.SPEED, 0)
        self._video.palettes[:] = next_screen.first_palettes()
        z.registers[:], z.is_configuring = 0, 1
        z.registers[list(POWER_ON)] = list(POWER_ON.values())
        for number, value in FIRMWARE_WRITES.items():
            self.write_register(number, value)
        z.registers[registers.PERIPHERALS_1] |= 4 * (self.options.refresh_hz == 60)
        self.reset_softly()
        z.registers[registers.RESET] = HARD_RESET
        for device in self.devices.values():
            device.reset_hard()

    def reset_softly(self) -> None:
        held = self.z.registers
        self.write_register(registers.SPEED, 0)
        held[list(SOFT_RESET)] = list(SOFT_RESET.values())
        held[registers.RESET] = held[registers.RESET] & 0x80 | WAS_SOFT
        held[registers.PERIPHERALS_2] |= 0xA0
        held[registers.PERIPHERALS_3] &= 0xBF
        held[registers.PERIPHERALS_4] &= 0xEF
        for number in (0x80, registers.ALTERNATE_ROM):  # whose low halves are for after a reset
            held[number] = (held[number] & 15) * 0x11
        if held[0x85] & _KEEPS_PORT_ENABLES:
            held[0x82:0x86] = 0xFF, 0xFF, 0xFF, 0x8F
        if not held[0x89] & _KEEPS_PORT_ENABLES:
            held[0x86:0x8A] = 0xFF, 0xFF, 0xFF, 0x0F
        self.z.selected_register, self.z.has_stackless_return = 0x24, 0
        super().reset()
        self.apply_settings()

    def apply_settings(self) -> None:
        """After Python has changed the record's ports or registers."""
        self.library.call("apply_settings", self.z)

    def read_register(self, number: int) -> int:
        access = Access()
        access.number = number
        self.library.call("get_register", self.z, access)
        return access.value

    def write_register(self, number: int, value: int) -> None:
        """With all its effects."""
        access = Access()
        access.number, access.value = number, value
        self.library.call("put_register", self.z, access)

    # Memory

    def bank_locations(self, bank: int) -> range:
        return range(bank * BANK_BYTES, (bank + 1) * BANK_BYTES)

    # Time

    @property
    def cpu_tstates(self) -> int:
        z = self.z
        return z.earlier_tstates + (self.tstates - z.speed_changed_at) // z.tstate_ticks

    @property
    def frame_tstates(self) -> int:
        return self.z.t

    def set_frame_tstates(self, tstates: int) -> None:
        z = self.z
        tstates = whole_number(tstates, "frame_tstates", z.frame_ticks - 1)
        z.epoch, z.t = z.epoch + z.t - tstates, tstates

    def set_tstates(self, tstates: int) -> None:
        self.z.epoch = tstates - self.z.t

    @property
    def last_frame_tstates(self) -> int:
        return self.z.last_frame_ticks

    # The frame

    @property
    def _video(self) -> Video:
        return cast(Video, self.devices[next_screen.VIDEO_DEVICE].state)

    @property
    def palette(self) -> Array:
        return next_screen.PALETTE

    def picture(self) -> Array:
        return next_screen.picture_of(self._video)

    def sound(self) -> Array:
        return next_sound.last_samples(self)

    def cells(self, font: Font) -> Cells:
        return next_screen.visible_cells(self.z, self._video, font)

    def forget_frames(self) -> None:
        still = self._video.copy()  # so that the beam and the sprites' flags stay as they are
        self.library.call("draw_still", self.z, still)
        self._video.pictures.reshape(2, -1)[:] = still.pictures.reshape(2, -1)[still.shown_picture]
        self._video.is_60_hz = self._video.was_60_hz = self.z.is_60_hz
