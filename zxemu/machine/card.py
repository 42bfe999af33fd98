"""`zx.card`: the Next's SD card. What the machine writes goes to a copy in memory."""

import re
import warnings
from collections.abc import Collection, Mapping
from pathlib import Path

from zxemu.arguments import file_name, some_bytes, some_text
from zxemu.board.board import Board
from zxemu.board.devices.next.card import CardSlot
from zxemu.errors import FormatError, UsageError, ZxWarning
from zxemu.files import FilePath, write_file
from zxemu.formats.card.folder import CHOSEN_FOLDER
from zxemu.formats.card.image import SECTOR_BYTES
from zxemu.formats.card.names import card_path
from zxemu.formats.card.reading import Volume
from zxemu.formats.card.saving import save_files


class Card:
    """Paths start at the card's root, and have "/" between names. Their case does not matter."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def _slot(self) -> CardSlot:
        if slot := self._board.find(CardSlot):
            return slot
        raise UsageError(f"The {self._board.model.title} has no SD card. Use the model next.")

    @property
    def fitted(self) -> bool:
        """Whether the machine has one."""
        return self._board.find(CardSlot) is not None

    @property
    def size_bytes(self) -> int:
        return self._slot().image.sector_count * SECTOR_BYTES

    def add(self, source: FilePath | Mapping[str, bytes], at: str = "") -> None:
        """Put on it a folder's contents, or bytes by their paths. The machine is then reset."""
        slot, at = self._slot(), _from_root(at)
        if isinstance(source, Mapping):
            files = {_from_root(path): some_bytes(data, "A file") for path, data in source.items()}
            if "" in files:
                raise UsageError("A file on the card needs a name.")
            slot.add(files, at=at)
        else:
            slot.add(folder=file_name(source), at=at, limits=CHOSEN_FOLDER)
            slot.chosen_folder = slot.chosen_folder if at else Path(file_name(source)).absolute()
        self._board.reset()

    def files(self, folder: str = "") -> list[str]:
        """The paths of all that are in a folder or below it."""
        entries, key = Volume(self._slot().image).entries, _from_root(folder).upper()
        if key and (key not in entries or entries[key].size_bytes is not None):
            raise FormatError(f"{folder}: is no folder on the card.")
        return sorted(
            entry.path
            for path, entry in entries.items()
            if entry.size_bytes is not None and path.startswith(f"{key}/" if key else "")
        )

    def read(self, path: str) -> bytes:
        volume = Volume(self._slot().image)
        entry = volume.entries.get(_from_root(path).upper())
        if entry is None or entry.size_bytes is None:
            raise FormatError(f"{path}: is no file on the card.")
        _warn_of_damage({entry.path}.intersection(volume.damaged))
        return volume.read(entry)

    def changed(self) -> list[str]:
        """The paths of the files that the machine has made or altered."""
        return sorted(self._slot().changed_files())

    def save_changed(self, folder: FilePath) -> list[Path]:
        """Write those under their paths in a folder, which is made if need be."""
        slot = self._slot()
        _warn_of_damage(Volume(slot.image).damaged)
        return save_files(dict(sorted(slot.changed_files().items())), file_name(folder))

    def save_image(self, file: FilePath) -> None:
        """Every sector, as other emulators and card writers take them."""
        write_file(file_name(file), self._slot().image.to_bytes())


def _from_root(path: str) -> str:
    names = re.split(r"[/\\]", re.sub("^[Cc]:", "", some_text(path, "A path on the card")))
    return card_path("/".join(name for name in names if name != "."))


def _warn_of_damage(paths: Collection[str]) -> None:
    if paths:
        what = min(paths) + " and more" * (len(paths) > 1)
        warnings.warn(f"The card is damaged, so {what} could not be read whole.", ZxWarning, 3)
