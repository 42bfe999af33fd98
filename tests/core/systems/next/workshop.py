"""A Next whose DMA, copper and interrupts are programmed from Python."""

from tests.assembling import assemble, execute
from tests.blank import blank

ZXN, ZILOG = 0x6B, 0x0B
DOWN, UP, FIXED, PORT = 0x00, 0x10, 0x20, 0x28
LOAD, ENABLE, BURST = 0xCF, 0x87, 0x40
LINE_TICKS, FRAME_TICKS = 456 * 4, 311 * 456 * 4  # with a +3's timing
LINE_0_TICK = (63 * 456 - 2) * 4


def quiet_next(speed=0):
    """Every port is enabled, and there is no contention and no interrupt from the ULA."""
    zx = blank("next")
    set_registers(zx, {0x82: 0xFF, 0x85: 0x8F, 0x08: 0x40, 0x22: 0x04, 0x0A: 0, 0x07: speed})
    zx.cpu.sp = 0xBF00
    return zx


def set_registers(zx, values):
    for number, value in values.items():
        zx.nextregs[number] = value


def send(zx, port, *values):
    """Returns the ticks that it took, with a NOP at the end."""
    outs = (f"LD A,{value} | OUT (C),A | " for value in values)
    return execute(zx, "".join(outs) + "NOP", bc=port)


def block(a, b, length, a_mode=UP, b_mode=UP, timing=1, prescaler=0, mode=0x20, restarts=False):
    """What sets the DMA up to move from A to B."""
    return [
        *(0x7D, a & 255, a >> 8, length & 255, length >> 8),
        *(0x44 | a_mode, timing, 0x40 | b_mode, 0x20 | timing, prescaler),
        *(0x8D | mode, b & 255, b >> 8, 0xA2 if restarts else 0x82, LOAD),
    ]


def wait(line, column=0):
    return 0x8000 | column << 9 | line


def move(number, value):
    return number << 8 | value


def run_copper(zx, *instructions, mode=1):
    set_registers(zx, {0x61: 0, 0x62: 0})
    for instruction in instructions:
        zx.nextregs[0x63], zx.nextregs[0x63] = divmod(instruction, 256)
    zx.nextregs[0x62] = mode << 6


def use_im_2(zx, routines):
    """Routines by their sources' numbers, for vectors from A0."""
    zx.cpu.i, zx.cpu.im, zx.nextregs[0xC0] = 0xB0, 2, 0xA1
    for source, routine in routines.items():
        code = assemble(routine, address := 0xB100 + 0x40 * source)
        zx.memory[address : address + len(code)] = code
        zx.memory[0xB0A0 + 2 * source : 0xB0A2 + 2 * source] = address.to_bytes(2, "little")
