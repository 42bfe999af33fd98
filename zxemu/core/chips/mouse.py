"""The Kempston mouse: two 8-bit counters that wrap round, and buttons that read 0 while held."""

from zxemu.core.build.jit import handler
from zxemu.core.computer import Computer
from zxemu.core.records import Record

_A8, _A10 = 0x100, 0x400


class Mouse(Record):
    x: int  # it grows to the right
    y: int  # it grows upwards
    buttons: int  # a set bit for each that is held: 0 right, 1 left, 2 middle


@handler
def read_mouse(z: Computer, mouse: Mouse, port: int, value: int) -> int:
    if not port & _A8:
        return ~mouse.buttons & 0xFF
    return (mouse.y if port & _A10 else mouse.x) & 0xFF
