"""The picture and the palette of a frame in which a ULAplus was at work."""

import numpy as np

from zxemu.board.frame import PALETTE, PICTURE_WIDTH_PIXELS
from zxemu.board.workspace import workspace
from zxemu.core.build.native import library
from zxemu.core.records import Array
from zxemu.core.systems.spectrum.state import HI_RES, Spectrum
from zxemu.core.systems.spectrum.ulaplus import FIRST_REGISTER, MODE, TIMEX_MODE, UlaPlus
from zxemu.core.systems.spectrum.ulaplus_video import UlaPlusPicture

_MOST_COLOURS = 256
_LUMA = (0.299, 0.587, 0.114)


def _palettes() -> tuple[Array, ...]:
    """By the mode register: ordinary colours, GGGRRRBB, and each as greys."""
    values = np.arange(_MOST_COLOURS)
    blue = (values & 3) << 1 | (values & 3 != 0)  # its missing bit is the OR of the other two
    levels = np.stack([values >> 2 & 7, values >> 5, blue], axis=1)
    colours = levels << 5 | levels << 2 | levels >> 1
    greys = (np.stack([grey] * 3, axis=1) for grey in (np.rint(PALETTE @ _LUMA), values))
    made = [palette.astype(np.uint8) for palette in (colours, *greys)]
    for palette in made:
        palette.flags.writeable = False
    return PALETTE, *made


PALETTES = _palettes()


def coloured_picture(z: Spectrum, chip: UlaPlus) -> tuple[Array, Array] | None:
    """The last frame's indices and palette. None if the machine's own ULA would show the same."""
    timex_bits = _bits_ever_set(z, chip, TIMEX_MODE)
    if not (timex_bits or _bits_ever_set(z, chip, MODE)):
        return None
    picture = workspace(UlaPlusPicture)
    picture.is_wide = bool(timex_bits & HI_RES or z.logs[z.log_number - 1].has_hi_res)
    library("spectrum").call("draw_ulaplus_picture", z, chip, picture)
    width = PICTURE_WIDTH_PIXELS << picture.is_wide
    pixels = picture.pixels[: z.picture_lines * width].reshape(-1, width)
    if picture.modes_seen.bit_count() == 1:
        image, palette = pixels.astype(np.uint8), PALETTES[picture.modes_seen.bit_length() - 1]
    else:
        image, palette = _with_own_palette(pixels)
    return image.repeat(2, axis=0) if picture.is_wide else image, palette


def _bits_ever_set(z: Spectrum, chip: UlaPlus, register: int) -> int:
    log, frame = z.logs[z.log_number - 1], chip.frames[z.log_number - 1]
    is_change = log.event_targets[: log.event_count] == FIRST_REGISTER + register
    values = log.event_values[: log.event_count][is_change]
    return int(np.bitwise_or.reduce(values, initial=frame.registers[register]))


def _with_own_palette(pixels: Array) -> tuple[Array, Array]:
    """For a frame of several modes. Past 256 colours, the rarest become the nearest others."""
    counts = np.bincount(pixels.ravel())
    codes = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    colours = np.array([PALETTES[code >> 8][code & 0xFF] for code in codes], int)
    palette = np.array(list(dict.fromkeys(map(tuple, colours)))[:_MOST_COLOURS])
    indices = np.zeros(len(counts), np.uint8)
    indices[codes] = ((colours[:, None] - palette) ** 2).sum(axis=2).argmin(axis=1)
    return indices[pixels], palette.astype(np.uint8)
