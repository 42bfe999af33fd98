"""Finding the file that a ZX81's LOAD "NAME" asks for, beside the tape that is in the deck."""

import warnings
from dataclasses import replace
from pathlib import Path

from zxemu.errors import FormatError, ZxWarning
from zxemu.formats.members import files_beside
from zxemu.formats.reading import read
from zxemu.formats.tape.cassette import Position
from zxemu.formats.tape.contents import Tape, Zx8xBlock, rom_blocks
from zxemu.formats.tape.playing.playback import next_rom_block
from zxemu.formats.text import zx81_text

_SUFFIXES = (".p", ".81", ".p81", ".tzx")


def is_ahead(name: bytes, tape: Tape, position: Position) -> bool:
    """Whether a program with this name, or with none, is still to come on the tape."""
    seen = set()  # a tape can jump back
    while position not in seen and (found := next_rom_block(tape, position)):
        seen.add(position)
        block, position = found
        if isinstance(block, Zx8xBlock) and block.name in (name, b""):
            return True
    return False


def tape_named(name: bytes, beside: Path) -> tuple[Tape, Path] | None:
    """The name is only compared with those that are there, so it cannot lead anywhere else."""
    wanted = zx81_text(name).strip().casefold()
    try:
        for file in files_beside(beside):
            is_named = wanted in (file.stem.casefold(), file.name.casefold())
            if is_named and file.suffix.lower() in _SUFFIXES and (tape := _renamed(file, name)):
                return tape, file
    except FormatError as error:
        warnings.warn(str(error), ZxWarning, stacklevel=1)
    return None


def _renamed(file: Path, name: bytes) -> Tape | None:
    """The file's programs, of which the first answers to the name."""
    content = read(file).content
    blocks = rom_blocks(content) if isinstance(content, Tape) else ()
    found = [each for each in blocks if isinstance(each, Zx8xBlock) and each.model == "zx81"]
    return Tape([replace(found[0], name=name), *found[1:]]) if found else None
