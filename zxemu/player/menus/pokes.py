"""Shift+F7: the trainers that are found beside the game, and pokes typed by hand."""

from functools import partial

from zxemu.formats.pokes import Poke, Trainer
from zxemu.machine import pokes
from zxemu.player.menus.menu import Menu, Row, Show
from zxemu.player.menus.question import Question
from zxemu.player.messages import Messages
from zxemu.player.session.game import Poked
from zxemu.player.session.session import Session


class PokesMenu(Menu):
    def __init__(self, session: Session, messages: Messages, show: Show) -> None:
        self._session = session
        self._messages = messages
        self._show = show
        self._trainers: list[Trainer] = []
        hint = "A .pok file with the game's name, beside it or in its zip, is listed here."
        with messages.catching_trouble():
            if (game := session.game.source.file) and (file := pokes.find_pok_file(game)):
                self._trainers = pokes.read_trainers(file)
                hint = f"Enter switches a trainer on or off. They are from {file.name}."
        super().__init__("Pokes", self._rows, hint)

    def _rows(self) -> list[Row]:
        typed = [each for each in self._session.game.poked if each not in self._trainers]
        return [Row("Type a poke…", self._ask_for_poke, closes=False)] + [
            Row(each.name, partial(self._switch, each), self._state(each), closes=False)
            for each in (*typed, *self._trainers)
        ]

    def _is_on(self, trainer: Trainer) -> bool:
        """Memory is the judge, since a snapshot may have been saved with a trainer on."""
        poked = self._session.game.poked.get(trainer)
        return pokes.is_applied(self._session.machine, poked.pokes if poked else trainer.pokes)

    def _state(self, trainer: Trainer) -> str:
        return "on" if self._is_on(trainer) else "off"

    def _switch(self, trainer: Trainer) -> None:
        def take_value(answer: str) -> None:
            self._apply(trainer, pokes.with_value(trainer.pokes, pokes.parse_value(answer)))

        if self._is_on(trainer):
            self._undo(trainer)
        elif trainer.asks_for_value:
            self._show(Question(trainer.name, "Type a number from 0 to 255.", take_value))
        else:
            self._apply(trainer, trainer.pokes)

    def _ask_for_poke(self) -> None:
        def take(answer: str) -> None:
            trainer = Trainer(answer.strip(), pokes.parse_pokes(answer))
            if not self._is_on(trainer):  # or what it replaced the first time would be forgotten
                self._apply(trainer, trainer.pokes)

        hint = "As in 35899,0 or $8C3B,0, or 3:49152,0 for a bank. Enter pokes. Esc closes."
        self._show(Question("POKE", hint, take))

    def _apply(self, trainer: Trainer, wanted: tuple[Poke, ...]) -> None:
        game = self._session.game
        game.poked = game.poked | {trainer: Poked(wanted, pokes.apply_pokes(game.machine, wanted))}
        self._messages.forget("trouble")
        self._messages.say(f"Poked: {trainer.name}")

    def _undo(self, trainer: Trainer) -> None:
        poked = self._session.game.poked.get(trainer)
        if undoing := poked.undoing if poked else trainer.originals:
            pokes.apply_pokes(self._session.machine, undoing)
            self._messages.say(f"Undone: {trainer.name}")
        else:
            self._messages.say("What was there before is not known. F9 restarts the game.")
