"""A Next whose picture is set up from Python, and read back as colours of nine bits."""

import numpy as np

from tests.assembling import execute, start
from tests.blank import blank
from zxemu.machine.machine import board_of

ULA, LAYER2, SPRITES, TILEMAP = range(4)
FALLBACK = 0o707
FIRST_SPRITE_PATTERN = np.arange(256).reshape(16, 16)


def nine_bits(colours):
    return colours << 1 | (colours & 3 != 0)


class Studio:
    """Each entry of each palette has its own number for a colour, and none of them is clear."""

    def __init__(self):
        self.zx = blank("next")
        self.board = board_of(self.zx)
        self.set({0x82: 0xFF, 0x83: 0xFF, 0x84: 0xFF, 0x85: 0xFF, 0x14: 0xFF})
        for palette in range(4):
            self.colour(palette, 0, *range(256))

    def set(self, registers):
        for number, values in registers.items():
            for value in values if isinstance(values, tuple | list) else [values]:
                self.zx.nextregs[number] = value

    def colour(self, palette, index, *colours):
        """Bit 9 of a colour is its priority."""
        control = self.zx.nextregs[0x43]
        pairs = [part for each in colours for part in (each >> 1 & 255, each >> 2 & 128 | each & 1)]
        self.set({0x43: palette << 4, 0x40: index, 0x44: pairs})
        self.set({0x43: control})

    def put(self, bank, offset, values):
        data = np.ravel(values).astype(np.uint8)
        self.board.store[bank * 0x4000 + offset :][: len(data)] = data

    def out(self, port, *values):
        self.put(2, 0x1000, values)
        send = "send: LD A,(HL) | OUT (C),A | INC HL | DEC DE | LD A,D | OR E | JR NZ,{send}"
        execute(self.zx, send, bc=port, hl=0x9000, de=len(values))

    def sprites(self, *attributes):
        for number, own in enumerate(attributes):
            self.set({0x34: number, **dict(enumerate(own, 0x35))})

    def finish(self):
        """This frame, with the CPU at rest. The paper's corner is at row 48, dot 96."""
        start(self.zx, "HALT")
        return next(self.zx.frames(1)).image[::2].astype(int)

    def picture(self):
        self.finish()
        return self.finish()

    def wide(self):
        return self.picture()[16:272, 32:672]

    def paper(self):
        return self.picture()[48:240, 96:608]


def doubled(pixels):
    return np.repeat(pixels, 2, axis=1)


def noise(*shape, below=256):
    return np.random.default_rng(sum(shape)).integers(0, below, shape)


def turned(pattern, bits):
    """As the manual has it: a clockwise rotation, and then the mirrors."""
    pattern = np.rot90(pattern, -1) if bits & 2 else pattern
    return pattern[:: -1 if bits & 4 else 1, :: -1 if bits & 8 else 1]


def packed(nibbles):
    return nibbles[..., ::2] << 4 | nibbles[..., 1::2]
