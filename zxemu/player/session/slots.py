"""The quick save and the numbered save slots. Each is an ordinary snapshot."""

from pathlib import Path

from zxemu.board.frame import Frame
from zxemu.machine.machine import board_of
from zxemu.player.session.game import Game
from zxemu.player.session.save_folder import SaveFolder

QUICK_SLOT = 0
SLOTS = range(9)
_DIGEST_DIGITS = 8
_FRAMES_TO_A_PICTURE = 3  # a snapshot starts in mid-frame, and a ZX81's television must lock


def slot_file(folder: SaveFolder, game: Game, slot: int) -> Path:
    """The digest keeps apart the slots of two games that are both called `Side A`."""
    model, digest = board_of(game.machine).model, game.source.digest[:_DIGEST_DIGITS]
    name = "quick" if slot == QUICK_SLOT else f"slot{slot}{'-' * bool(digest)}{digest}"
    return folder.file(game.title, f".{model.name}.{name}{model.family.snapshot_suffixes[0]}")


def restored(game: Game, file: Path) -> Game:
    """A copy, so that a damaged file leaves the running game alone."""
    copy = game.fork()
    copy.machine.load(file)
    return copy


def picture_of(game: Game, file: Path) -> Frame:
    """Made by running the snapshot, so it needs no file of its own and cannot be out of date."""
    machine = restored(game, file).machine
    machine.tape.on_save = None
    *_, frame = machine.frames(_FRAMES_TO_A_PICTURE)
    return frame
