"""F9: another model, and what is fitted to it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from zxemu.board.assembly import addons_for
from zxemu.machine.machine import board_of
from zxemu.models import MODELS, Model
from zxemu.player.menus.menu import Menu, Row, Show
from zxemu.player.session.hardware import Hardware, has_usr0_mode
from zxemu.player.session.session import Session


def machine_menu(session: Session, show: Show) -> Menu:
    return HardwareMenu(session, show) if session.game.source.file else _bare_menu(session, show)


def _bare_menu(session: Session, show: Show) -> Menu:
    def switch_on(model: Model) -> None:
        session.switch_on(Hardware(model.name, model.ram_k))

    rows = _model_rows(MODELS.values(), switch_on, session.model.name, "running")
    rows.append(Row("Add-ons and RAM…", lambda: show(HardwareMenu(session, show, is_bare=True))))
    return Menu("Switch on another model", lambda: rows)


def _model_rows(
    models: Iterable[Model], choose: Callable[[Model], None], marked: str, mark: str
) -> list[Row]:
    return [Row(m.title, partial(choose, m), mark * (m.name == marked)) for m in models]


class HardwareMenu(Menu):
    """Nothing happens to the running machine until the first row is chosen."""

    def __init__(self, session: Session, show: Show, *, is_bare: bool = False) -> None:
        hint = "Left, Right or Enter changes a choice. The first row acts on them. Esc closes."
        title = "Add-ons and RAM" if is_bare else f"The machine for {session.game.title}"
        super().__init__(title, self._rows, hint)
        self._session = session
        self._show = show
        self._is_bare = is_bare
        usr0 = not is_bare and board_of(session.machine).outside.was_loaded_in_usr0_mode
        self._hardware = Hardware.of(session.machine, usr0=usr0)
        self._models = [m for m in MODELS.values() if is_bare or m.family is session.model.family]
        self._has_remembered = bool(session.game.source.remembered_hardware)

    def _rows(self) -> list[Row]:
        session, hardware = self._session, self._hardware
        model = MODELS[hardware.model]
        verb, act = (
            ("Switch on", session.switch_on) if self._is_bare else ("Restart on", session.restart)
        )
        rows = [
            Row(f"{verb} the {hardware}", partial(act, hardware)),
            Row("Model", self._list_models, model.title, self._step_model),
        ]
        if len(model.ram_sizes_k) > 1:
            rows.append(_choice("RAM", f"{hardware.ram}K", self._step_ram))
        rows += [
            _choice(
                f"Add-on: {name}", _on_or_off(name in hardware.addons), partial(self._plug, name)
            )
            for name in addons_for(model)
        ]
        if self._is_bare:
            return rows
        if has_usr0_mode(model):
            rows.append(_choice("USR 0 mode", _on_or_off(hardware.usr0), self._toggle_usr0))
        if self._has_remembered:
            rows.append(Row("Forget my choice, and restart", partial(session.restart, None)))
        leave = partial(self._show, _bare_menu(session, self._show))
        return [*rows, Row("Switch on a model with no program…", leave)]

    def _list_models(self) -> None:
        def choose(model: Model) -> None:
            self._hardware = self._hardware.moved_to(model)
            self.is_open, self._selected = True, 0
            self._show(self)

        rows = _model_rows(self._models, choose, self._hardware.model, "chosen")
        self._show(Menu("Model", lambda: rows))

    def _step_model(self, steps: int) -> None:
        place = self._models.index(MODELS[self._hardware.model]) + steps
        self._hardware = self._hardware.moved_to(self._models[place % len(self._models)])

    def _step_ram(self, steps: int) -> None:
        sizes_k = MODELS[self._hardware.model].ram_sizes_k
        place = sizes_k.index(self._hardware.ram) + steps
        self._hardware = replace(self._hardware, ram=sizes_k[place % len(sizes_k)])

    def _plug(self, name: str, _steps: int) -> None:
        addons = tuple(sorted({*self._hardware.addons} ^ {name}))
        self._hardware = replace(self._hardware, addons=addons)

    def _toggle_usr0(self, _steps: int) -> None:
        self._hardware = replace(self._hardware, usr0=not self._hardware.usr0)


def _choice(label: str, value: str, adjust: Callable[[int], None]) -> Row:
    return Row(label, partial(adjust, 1), value, adjust, closes=False)


def _on_or_off(is_on: bool) -> str:
    return "on" if is_on else "off"
