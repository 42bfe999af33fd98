"""A frame's picture and sound."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zxemu.board.png import Writable, png_of, write_png
from zxemu.files import FilePath

PAPER_LEFT_PIXELS = 48
PICTURE_WIDTH_PIXELS = 352

# Colours are numbered by the bits blue, red, green and bright.
PALETTE: NDArray[np.uint8] = np.array(
    [
        [level * (colour >> bit & 1) for bit in (1, 2, 0)]
        for level in (0xC0, 0xFF)
        for colour in range(8)
    ],
    np.uint8,
)
PALETTE.flags.writeable = False


@dataclass(frozen=True, eq=False, init=False)
class Frame:
    image: NDArray[Any]  # indices into `palette`, border included: uint8, or a Next's uint16
    audio: NDArray[np.int16]  # at `Machine.sample_rate`; two columns in stereo
    tstates: int  # how long it lasted
    synced: bool = True  # false while a ZX80 or ZX81 shows no steady picture
    palette: NDArray[np.uint8] = field(default_factory=lambda: PALETTE)  # RGB rows

    def __init__(
        self,
        image: NDArray[Any],
        audio: NDArray[np.int16],
        tstates: int,
        synced: bool = True,
        palette: NDArray[np.uint8] = PALETTE,
    ) -> None:
        # A frozen dataclass's own takes twice as long, and one is made for every frame.
        fields = self.__dict__
        fields["image"], fields["audio"], fields["tstates"] = image, audio, tstates
        fields["synced"], fields["palette"] = synced, palette

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The picture in RGB."""
        return self.palette.take(self.image, axis=0)

    def png(self) -> bytes:
        return png_of(self.pixels)

    def save(self, file: FilePath | Writable) -> None:
        """Write `pixels` as a PNG."""
        write_png(file, self.pixels)

    _repr_png_ = png  # how Jupyter shows it
