"""What the host's keys mean to the emulated keyboard and joystick."""

import string
import unicodedata
from collections.abc import Iterable, Iterator

import pygame

from zxemu.basic.keyboards import KEYBOARDS
from zxemu.errors import UsageError
from zxemu.firmware.keys import Chord
from zxemu.models import Model
from zxemu.player.input.key_feeder import KeyFeeder
from zxemu.player.messages import Messages
from zxemu.player.session.session import Session
from zxemu.player.settings import Settings

_NAMED_KEYS = {
    pygame.KSCAN_RETURN: "ENTER",
    pygame.KSCAN_KP_ENTER: "ENTER",
    pygame.KSCAN_BACKSPACE: "DELETE",
    pygame.KSCAN_DELETE: "DELETE",
    pygame.KSCAN_LEFT: "LEFT",
    pygame.KSCAN_RIGHT: "RIGHT",
    pygame.KSCAN_UP: "UP",
    pygame.KSCAN_DOWN: "DOWN",
    pygame.KSCAN_HOME: "EDIT",
    pygame.KSCAN_END: "GRAPHICS",
    pygame.KSCAN_TAB: "FUNCTION",
}
_POSITIONS = {
    getattr(pygame, f"KSCAN_{name}"): name
    for name in (*string.ascii_uppercase, *string.digits, "SPACE")
}
_HOST_SHIFTS = (pygame.KSCAN_LSHIFT, pygame.KSCAN_RSHIFT)
_HOST_CONTROLS = (pygame.KSCAN_LCTRL, pygame.KSCAN_RCTRL)
_STICK_KEYS = {
    pygame.KSCAN_LEFT: "left",
    pygame.KSCAN_RIGHT: "right",
    pygame.KSCAN_UP: "up",
    pygame.KSCAN_DOWN: "down",
    pygame.KSCAN_LALT: "fire",
    pygame.KSCAN_RCTRL: "fire",
}


def with_text(events: Iterable[pygame.Event]) -> Iterator[pygame.Event]:
    """Fold each TEXTINPUT into the KEYDOWN that caused it, as `text`.

    pygame's own `unicode` is a US-layout guess for dead keys, and is shared by all the presses of
    one key that arrive together.
    """
    batch = list(events)
    for before, event, after in zip([None, *batch], batch, [*batch[1:], None], strict=False):
        if event.type == pygame.KEYDOWN:
            text = after.text if after and after.type == pygame.TEXTINPUT else ""
            yield pygame.Event(pygame.KEYDOWN, {**event.dict, "text": text})
        elif event.type != pygame.TEXTINPUT or not before or before.type != pygame.KEYDOWN:
            yield event


def key_in_place(scancode: int, model: Model) -> str | None:
    """The machine's key that is where this one of the host's is."""
    layout = KEYBOARDS[model.dialect]
    if scancode in _HOST_SHIFTS:
        return layout.shift
    if scancode in _HOST_CONTROLS:
        return _symbol_shift(model)
    if scancode in (pygame.KSCAN_COMMA, pygame.KSCAN_PERIOD):
        return layout.rows[-1][-2].name  # the key to the right of M
    return "ENTER" if _NAMED_KEYS.get(scancode) == "ENTER" else _POSITIONS.get(scancode)


def _symbol_shift(model: Model) -> str:
    return "SYM" if model.family.has_symbol_shift else "SHIFT"


class Keyboard:
    def __init__(self, session: Session, settings: Settings, messages: Messages) -> None:
        self.feeder = KeyFeeder()
        self._session = session
        self._settings = settings
        self._messages = messages
        self._repeating: set[int] = set()  # held keys, for which the host repeats the text
        self._stick_keys: set[int] = set()
        self._stick_taps: set[int] = set()

    def watch(self, event: pygame.Event) -> None:
        """See every event, even those that a menu takes, so that no key is left stuck."""
        if event.type == pygame.KEYDOWN and event.text:
            self._repeating.add(event.scancode)
        elif event.type == pygame.KEYUP:
            self.feeder.release(event.scancode)
            self._repeating.discard(event.scancode)
            self._stick_keys.discard(event.scancode)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.feeder.release_all()
            self._repeating.clear()
            self._stick_keys.clear()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._press(event)
        elif event.type == pygame.TEXTINPUT and not self._repeating and self._is_typing_mode:
            self.feeder.type(event.text)  # from a compose sequence or an input method

    def take_directions(self) -> set[str]:
        """What the keys hold the joystick at, with any tap that was over before this frame."""
        keys, self._stick_taps = self._stick_keys | self._stick_taps, set()
        return {_STICK_KEYS[key] for key in keys}

    @property
    def _is_typing_mode(self) -> bool:
        return self._settings.keyboard == "typing"

    def _press(self, event: pygame.Event) -> None:
        code = event.scancode
        arrows_steer = self._settings.arrows_as_joystick or self._session.game.source.key_map
        if arrows_steer and code in _STICK_KEYS:
            self._stick_keys.add(code)
            self._stick_taps.add(code)
        elif code == pygame.KSCAN_ESCAPE and self.feeder.is_typing_text:
            self.feeder.cancel()
            self._messages.say("Typing stopped")
        elif code == pygame.KSCAN_ESCAPE:
            self.feeder.interrupt(code, self._session.machine.chord_for("BREAK"))
        elif event.mod & (pygame.KMOD_GUI | pygame.KMOD_ALT * (code == pygame.KSCAN_TAB)):
            return  # the desktop's shortcut
        elif chord := self._named_chord(code) or self._mode_chord(event):
            self.feeder.press(code, chord, is_typed=self._is_typing_mode)

    def _named_chord(self, code: int) -> Chord:
        if code == pygame.KSCAN_TAB and self._session.model.family.has_symbol_shift:
            return ("CAPS", "SYM")
        try:
            return self._session.machine.chord_for(_NAMED_KEYS[code])
        except (KeyError, UsageError):  # the ZX80 has no GRAPHICS or FUNCTION
            return ()

    def _mode_chord(self, event: pygame.Event) -> Chord:
        if not self._is_typing_mode:
            key = key_in_place(event.scancode, self._session.model)
            return (key,) if key else ()
        if event.text:
            return self._typed_chord(event)
        if not event.mod & pygame.KMOD_CTRL:
            return ()
        # Ctrl reaches the keywords and graphics that share a key with a letter or digit.
        name = pygame.key.name(event.key).upper()
        name = name if name in _POSITIONS.values() else _POSITIONS.get(event.scancode, "")
        return (_symbol_shift(self._session.model), name) if name else ()

    def _typed_chord(self, event: pygame.Event) -> Chord:
        text: str = event.text
        if text.isalpha() and "LATIN" not in unicodedata.name(text[0], ""):
            text = _POSITIONS.get(event.scancode, text)  # a Cyrillic or Greek layout
        if text.isalpha():  # Shift alone decides the case, whatever Caps Lock says
            text = text.upper() if event.mod & pygame.KMOD_SHIFT else text.lower()
        try:
            return self._session.machine.chord_for(text)
        except UsageError:
            self.feeder.type(text)  # it takes two presses, as [ does, or else this says why not
            return ()
