"""The Next's mouse: a Kempston with a wheel, on ports that are decoded more fully."""

from zxemu.core.build.jit import handler
from zxemu.core.chips.mouse import Mouse
from zxemu.core.systems.next.registers import PERIPHERALS_5, is_port_enabled, register
from zxemu.core.systems.next.state import Next

ENABLE_MOUSE = 13
BUTTONS_PORT, X_PORT, Y_PORT = 0xADF, 0xBDF, 0xFDF  # of which 12 bits count
_SWAPS_BUTTONS = 0x08  # in NextReg 0A


class WheelMouse(Mouse):
    wheel: int  # 4 bits, which grow as it is rolled towards the user


@handler
def read_port(z: Next, mouse: WheelMouse, port: int, value: int) -> int:
    if not is_port_enabled(z, ENABLE_MOUSE):
        return value
    if port & 0xFFF != BUTTONS_PORT:
        return mouse.x if port & 0xFFF == X_PORT else mouse.y
    held = mouse.buttons
    if register(z, PERIPHERALS_5) & _SWAPS_BUTTONS:
        held = held & 4 | held << 1 & 2 | held >> 1 & 1
    return mouse.wheel << 4 | ~held & 0x0F
