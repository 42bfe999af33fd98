"""The Next's joystick sockets and its mouse, in place of a Spectrum's interfaces."""

from collections.abc import Iterator

from zxemu.board.board import Board
from zxemu.board.devices.joysticks import Joysticks
from zxemu.board.devices.mouse import KempstonMouse
from zxemu.board.devices.next.part import NextPart, after_writes_to, on_reads_of
from zxemu.board.options import Options
from zxemu.board.sections import BYTE, FLAG, Field, Section
from zxemu.board.wires import Wire
from zxemu.core.systems.next import input_mouse, input_pads
from zxemu.core.systems.next.registers import PERIPHERALS_1
from zxemu.core.systems.next.state import Next
from zxemu.core.wiring import Phase
from zxemu.models import Model

_FIRST_PADS_MODES = {
    "kempston": input_pads.KEMPSTON_1,
    "sinclair": input_pads.SINCLAIR_1,
    "cursor": input_pads.CURSOR,
}
_DISPLAY_BITS = 0x05  # the rest of NextReg 05
_PAD_BUTTONS = ("b", "c", "a", "start", "y", "z", "x", "mode")  # of which the first is fire


class Pads(Joysticks):
    """`kind` is what the board's firmware sets up. A program may then choose other modes."""

    state_type = input_pads.Pads
    state: input_pads.Pads
    controls = Joysticks.controls | {name: 16 << bit for bit, name in enumerate(_PAD_BUTTONS)}
    layout = {
        "held": Field("positions", BYTE),
        "extra_held": Field("extra_buttons", (0, 15)),
        "keymap": Field("keymap", (0, 0x3F)),
        "keymap_address": Field("keymap_address", (0, 31)),
        "keymap_chosen": Field("is_keymap_chosen", FLAG),
    }

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.state.keymap[:] = input_pads.NO_KEY

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return NextPart.is_built_into(model, options)

    def wires(self) -> Iterator[Wire]:
        for port in (0x1F, 0x37, 0xDF):
            yield Wire(Phase.READ, input_pads.read_port, 0xFF, port)
        settings = PERIPHERALS_1, input_pads.IO_MODE, input_pads.ULA_CONTROL
        keymap = input_pads.KEYMAP_HIGH, input_pads.KEYMAP_LOW, input_pads.KEYMAP_DATA
        yield from after_writes_to(input_pads.obey_settings, *settings, *keymap)
        keys = input_pads.EXTENDED_KEYS_0, input_pads.EXTENDED_KEYS_1
        yield from on_reads_of(input_pads.read_extended_keys, *keys)
        yield from on_reads_of(input_pads.read_extra_buttons, input_pads.EXTRA_BUTTONS)

    @property
    def _z(self) -> Next:
        assert isinstance(self.board.z, Next)
        return self.board.z

    def reset(self) -> None:
        self._press_keys()

    def reset_hard(self) -> None:
        self.choose(self.kind)

    def choose(self, kind: str) -> None:
        """The second pad is on the keys 1 to 5, as beside a Spectrum's interface."""
        held, mode = self._z.registers, _FIRST_PADS_MODES[self._checked(kind)]
        held[PERIPHERALS_1] = held[PERIPHERALS_1] & _DISPLAY_BITS | mode << 6
        super().choose(kind)

    def move(self, stick: int, position: int) -> None:
        self.state.extra_buttons[stick] = position >> 8
        super().move(stick, position & 0xFF)

    def _press_keys(self) -> None:
        self.board.library.call("press_pads_keys", self._z, self.state)

    def load(self, section: Section) -> None:
        modes = self._z.registers[PERIPHERALS_1]
        super().load(section)
        self._z.registers[PERIPHERALS_1] = modes
        self._press_keys()


class WheelMouse(KempstonMouse):
    state_type = input_mouse.WheelMouse
    state: input_mouse.WheelMouse
    layout = KempstonMouse.layout | {"wheel": Field("wheel", (0, 15))}

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return NextPart.is_built_into(model, options)

    def wires(self) -> Iterator[Wire]:
        for port in (input_mouse.BUTTONS_PORT, input_mouse.X_PORT, input_mouse.Y_PORT):
            yield Wire(Phase.READ, input_mouse.read_port, 0xFFF, port)

    def scroll(self, down: int) -> None:
        self.state.wheel = (self.state.wheel + down) & 15
