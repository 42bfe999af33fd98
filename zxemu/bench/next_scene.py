"""A Next with everything on show: the ULA, Layer 2, 80 columns of tiles, and 128 sprites."""

import random
from collections.abc import Iterator

from zxemu import Machine

_ROM_BYTES = 80 * 1024
_ORIGIN, _SPRITE_XS = 0x8000, 0xA000
CODE = bytes.fromhex(
    "2100C0 015B00 3E40 EDB3 3D 20FB"  # send 16K of sprite patterns
    "1C 7B ED9216 ED9226 ED9230"  # frame: INC E, and scroll three layers by it
    "ED913400 2100A0 0680 34 7E 2C ED9275 10F8"  # move each sprite
    "16FD 01FDFF ED51"  # ay: choose one
    "7B E607 FE07 2806 ED79 06BF ED59"  # write E to a tone or noise period
    "06FF 3E07 ED79 06BF 3E30 ED79"  # three tones, and noise
    "7A D6F5 06FF ED79 06BF 3E0C ED79"  # a voice's volume
    "14 20D2"  # INC D; JR NZ,ay
    "2100D5 7E 83 77 23 CB7C 20F8"  # add E to 11K of Layer 2, which takes about a frame
    "18A7"  # JR frame
)
_SETTINGS = {
    0x07: 0x03,  # 28 MHz
    0x82: 0xFF, 0x83: 0xFF, 0x84: 0xFF,  # every port
    0x12: 9, 0x69: 0x80, 0x70: 0x10,  # Layer 2 at 320 by 256
    0x6B: 0xC0, 0x6E: 0x1B, 0x6F: 0x20,  # the tilemap
    0x15: 0x0B,  # sprites over the border, then the ULA and tiles, then Layer 2
    0x14: 0x00,  # which shows through black
}  # fmt: skip
_LAYER2_PAGES, _LAYER2_EDGES = range(18, 28), (0, 159, 0, 255)


def register_writes(noise: random.Random) -> Iterator[tuple[int, int]]:
    yield from _SETTINGS.items()
    yield from ((0x18, edge) for edge in _LAYER2_EDGES)
    yield from ((0x56, _LAYER2_PAGES[-2]), (0x57, _LAYER2_PAGES[-1]))
    for number in range(128):  # sprites of any pattern, way up and palette offset
        yield from ((0x36, 2 * number), (0x37, noise.randrange(0, 256, 2)))
        yield 0x78, 0x80 | number & 0x3F


def every_layer() -> Machine:
    zx, noise = Machine("next", rom=bytes(_ROM_BYTES)), random.Random(0)
    for page in _LAYER2_PAGES[::2]:
        zx.banks[page // 2][:] = noise.randbytes(0x4000)
    zx.memory[0x4000:0x8000] = noise.randbytes(0x4000)
    for number, value in register_writes(noise):
        zx.nextregs[number] = value
    zx.memory[_SPRITE_XS : _SPRITE_XS + 128] = noise.randbytes(128)
    zx.memory[_ORIGIN : _ORIGIN + len(CODE)] = CODE
    zx.cpu.pc = _ORIGIN
    zx.run(frames=2)
    return zx
