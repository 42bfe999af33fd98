"""Keeping what a Next saves on its card, in the save folder, and giving it back next time."""

from pathlib import Path
from typing import Any

import zxemu
from zxemu.errors import ZxError
from zxemu.machine.machine import Machine, board_of
from zxemu.player.messages import Messages
from zxemu.player.session.game import Game
from zxemu.player.session.save_folder import SaveFolder
from zxemu.player.session.source import Source

_SUFFIX = ".card"
_DIGEST_DIGITS = 8
_QUIET_FRAMES = 50  # after which a save is taken to be complete


class Cards:
    def __init__(self, folder: SaveFolder, messages: Messages) -> None:
        self._folder, self._messages = folder, messages
        self._sectors: dict[int, bytes] = {}  # that had been written at the last look
        self._kept: dict[Path, dict[str, bytes]] = {}
        self._frames = 0
        self._is_saving = False

    def with_kept_files(self, machine: Machine, title: str, source: Source) -> Machine:
        """That machine, or one started afresh with the files that were kept for this game."""
        kept = self._place(title, source)
        is_state = source.file is not None and source.file.suffix.lower() == ".zxstate"
        if not machine.card.fitted or is_state or not kept.is_dir():
            return machine
        if source.options.get("card") is not None:
            self._messages.report(f"With --card, the files kept in {kept} are not put on the card.")
            return machine
        with self._messages.catching_trouble():
            if source.file:
                options: dict[str, Any] = source.options | {"model": machine.model, "card": kept}
                machine = zxemu.open(source.file, **options)
            else:
                machine.card.add(kept)
            self._messages.report(f"The card has the files that were kept in {kept}")
        return machine

    def after_frame(self, game: Game) -> None:
        machine = game.machine
        self._frames += 1
        if self._frames % _QUIET_FRAMES or not machine.card.fitted:
            return
        sectors = _written_sectors(machine)
        was_saving, self._is_saving = self._is_saving, sectors != self._sectors
        self._sectors = sectors
        if was_saving and not self._is_saving:
            self.keep(game)

    def keep(self, game: Game) -> None:
        card, place = game.machine.card, self._place(game.title, game.source)
        if not card.fitted:
            return
        with self._messages.catching_trouble():
            files = {path: card.read(path) for path in card.changed()}
            if not files or files == self._kept.get(place):
                return
            try:
                card.save_changed(place)
                self._messages.report(f"What was saved on the card is kept in {place}")
            except ZxError as error:
                image = self._folder.rescue(game.title, ".img", card.save_image)
                self._messages.trouble(f"{error} The whole card is kept as {image} instead.")
            self._kept[place] = files

    def _place(self, title: str, source: Source) -> Path:
        """The digest keeps apart two games of one name."""
        digest = source.digest[:_DIGEST_DIGITS]
        return self._folder.place_of(title or "next", f"{'-' * bool(digest)}{digest}{_SUFFIX}")


def _written_sectors(machine: Machine) -> dict[int, bytes]:
    from zxemu.board.devices.next.card import CardSlot

    return dict(board_of(machine).device(CardSlot).image.written)
