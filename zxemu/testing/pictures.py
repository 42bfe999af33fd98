"""Comparing the screen with a stored PNG."""

import io
import os
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from zxemu.errors import FormatError
from zxemu.files import FilePath, read_file
from zxemu.testing.artefacts import DEFAULT_FOLDER, make_artefact_folder, make_folder, shown_path

if TYPE_CHECKING:
    from zxemu.core.records import Array
    from zxemu.machine.machine import Machine

_PAPER_WIDTH, _PAPER_HEIGHT = 256, 192
_PAPER_TOPS = {296: 48, 240: 24}  # by the picture's height: 50 Hz and 60 Hz
_DIFFERENCE_COLOUR = (255, 0, 128)  # not one that a Spectrum has


@dataclass
class Outbox:
    """What tests have written on a remote worker, until it is sent to the controller."""

    folder: Path  # for the files of failures
    stored: dict[Path, bytes] = field(default_factory=dict)  # pictures that were updated


OUTBOX: ContextVar[Outbox | None] = ContextVar("outbox", default=None)


def assert_picture(
    zx: "Machine", file: FilePath, *, border: bool = True, update: bool = False
) -> None:
    """Fail unless the last whole frame is the PNG in `file`. `update` writes the file instead."""
    __tracebackhide__ = True
    folder = outbox.folder if (outbox := OUTBOX.get()) else Path(DEFAULT_FOLDER)
    check_picture(zx, Path(file), border, update, folder, Path(file).stem)


def check_picture(
    zx: "Machine", file: Path, border: bool, update: bool, folder: Path, name: str
) -> None:
    """The pictures of a failure go in `folder`, with names that start with `name`."""
    from zxemu.board.png import write_png

    __tracebackhide__ = True
    scale, top, left = _paper_position(zx)
    actual = zx.screen.pixels
    if not border:
        actual = actual[top : top + _PAPER_HEIGHT * scale, left : left + _PAPER_WIDTH * scale]
        top = left = 0
    expected = _read_png(file) if os.path.exists(file) else None
    is_comparable = expected is not None and expected.shape == actual.shape
    is_same = expected is not None and is_comparable and expected.tobytes() == actual.tobytes()
    if update and not is_same:
        make_folder(file.parent)
        write_png(file, actual)
    if update and (outbox := OUTBOX.get()):  # the controller's may differ, even if this did not
        outbox.stored[file.resolve()] = read_file(file)
    if update or is_same:
        return

    pictures = {"Actual": actual}
    if expected is None:
        problem = f"There is no picture {shown_path(file)} yet."
    elif not is_comparable:
        problem = f"{shown_path(file)} is {_size(expected)}, but the picture is {_size(actual)}."
    else:
        differs = (expected != actual).any(axis=2)
        place = _place(differs[top:, left:][: _PAPER_HEIGHT * scale, : _PAPER_WIDTH * scale], scale)
        problem = f"{differs.sum()} pixels differ from {shown_path(file)}, {place}."
        pictures["Diff"] = _side_by_side(expected, actual, differs)
    make_artefact_folder(folder)
    for kind, pixels in pictures.items():
        path = folder / f"{name}.{kind.lower()}.png"
        write_png(path, pixels)
        problem += f"\n{kind}: {shown_path(path)}"
    cure = "If it is right, store it: pytest --zx-update, or zxemu test --update."
    raise AssertionError(f"{problem}\n{cure}")


def _paper_position(zx: "Machine") -> tuple[int, int, int]:
    """The scale, which is 2 in Timex hi-res, and the paper's top and left in pixels."""
    from zxemu.board.frame import PAPER_LEFT_PIXELS, PICTURE_WIDTH_PIXELS

    height, width = zx.screen.pixels.shape[:2]
    scale = width // PICTURE_WIDTH_PIXELS
    return scale, _PAPER_TOPS[height // scale] * scale, PAPER_LEFT_PIXELS * scale


def _read_png(file: Path) -> "Array":
    import numpy as np
    from PIL import Image

    try:
        return np.asarray(Image.open(io.BytesIO(read_file(file)), formats=["PNG"]).convert("RGB"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise FormatError(f"{file}: is not a readable PNG. Delete it and store it again.") from None


def _size(pixels: "Array") -> str:
    return f"{pixels.shape[1]}x{pixels.shape[0]}"


def _place(paper_differs: "Array", scale: int) -> str:
    rows, columns = paper_differs.nonzero()
    if not len(rows):
        return "all in the border"
    rows, columns = rows // (8 * scale), columns // 8
    return f"within rows {rows.min()}-{rows.max()} and columns {columns.min()}-{columns.max()}"


def _side_by_side(expected: "Array", actual: "Array", differs: "Array") -> "Array":
    """Expected, actual, and the differences on a faded copy."""
    import numpy as np

    marked = actual // 4 + 160
    marked[differs] = _DIFFERENCE_COLOUR
    return np.hstack([expected, actual, marked])
