"""Where what a machine SAVEs goes: a list, a callback, and a tape file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from zxemu import formats
from zxemu.arguments import file_name
from zxemu.files import FilePath, write_file
from zxemu.formats.tape.cassette import Tape

if TYPE_CHECKING:
    from zxemu.board.tape_recorder import TapeRecorder
    from zxemu.formats.tape.blocks import DataBlock, RomBlock

_MOST_SAVED_FILES = 1000


@dataclass(frozen=True)
class SavedFile:
    """What one SAVE sent out. `name` is for showing, and is no safe file name."""

    name: str
    _blocks: tuple["RomBlock", ...]

    @property
    def suffix(self) -> str:
        if isinstance(first := self._blocks[0], formats.Zx8xBlock):
            return {"zx80": ".o", "zx81": ".p"}[first.model]
        return ".tap"

    def write(self, file: FilePath) -> None:
        write_file(file, formats.encode(Tape(self._blocks), file_name(file)))


@dataclass
class Saves:
    files: list[SavedFile] = field(default_factory=list)
    on_save: Callable[[SavedFile], object] | None = None
    recorder: "TapeRecorder | None" = None

    def take(self, block: "RomBlock", is_header: bool, header: "DataBlock | None") -> None:
        """`header` is the block before, if that was one. A header waits for its data."""
        try:  # first, since `on_save` may raise
            if self.recorder:
                self.recorder.add(block, None if is_header else header)
        finally:
            if isinstance(block, formats.Zx8xBlock):
                self._keep(SavedFile(block.title, (block,)))
            elif not is_header:
                self._keep(_spectrum_file((header, block) if header else (block,)))
            elif header:
                self._keep(_spectrum_file((header,)))

    def _keep(self, file: SavedFile) -> None:
        self.files.append(file)
        del self.files[:-_MOST_SAVED_FILES]
        if self.on_save:
            self.on_save(file)


def _spectrum_file(blocks: tuple["DataBlock", ...]) -> SavedFile:
    header = formats.Header.parse(blocks[0].data)
    return SavedFile(header.title if header else "", blocks)
