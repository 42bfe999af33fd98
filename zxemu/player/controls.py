"""What the hotkeys do, and which overlay is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from zxemu.errors import ZxError
from zxemu.player.input.hotkeys import Hotkey
from zxemu.player.input.key_feeder import KeyFeeder
from zxemu.player.input.mouse import RELEASE_KEY, Mouse
from zxemu.player.menus.disk import DiskMenu, program_choice, swap_or_start
from zxemu.player.menus.help_page import HelpPage
from zxemu.player.menus.key_map import KeyMapMenu
from zxemu.player.menus.machines import machine_menu
from zxemu.player.menus.media import media_menu
from zxemu.player.menus.menu import ENTER_KEYS
from zxemu.player.menus.pokes import PokesMenu
from zxemu.player.menus.printer_page import PrinterPage
from zxemu.player.menus.programs import program_menu
from zxemu.player.menus.settings import next_value, settings_menu, show_value
from zxemu.player.menus.slots_page import SlotsPage
from zxemu.player.menus.tape import TapeMenu
from zxemu.player.messages import Messages
from zxemu.player.output.overlay import Overlay
from zxemu.player.output.picture import save_picture
from zxemu.player.session.session import Session
from zxemu.player.session.slots import QUICK_SLOT
from zxemu.player.settings import Settings, label_of, save_setting, settings_file

REWIND = Hotkey("PageUp", "Hold to rewind", None)
TURBO = Hotkey("PageDown", "Hold for turbo", None)
_SKIPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}


class Controls:
    def __init__(
        self,
        session: Session,
        feeder: KeyFeeder,
        mouse: Mouse,
        settings: Settings,
        messages: Messages,
    ) -> None:
        self.is_paused = False
        self.held: set[Hotkey] = set()
        self._session = session
        self._feeder = feeder
        self._mouse = mouse
        self._settings = settings
        self._messages = messages
        self._overlay: Overlay | None = None
        self._overlay_maker: object = None
        self.hotkeys = self._make_hotkeys()

    def _make_hotkeys(self) -> list[Hotkey]:
        session, page, step = self._session, self._page, self._stepper
        return [
            Hotkey("F1", "This help", page(lambda: HelpPage(session, self._feeder, self.hotkeys))),
            Hotkey("F2", "Quick save", partial(session.save_slot, QUICK_SLOT)),
            Hotkey("F3", "Quick load", partial(session.load_slot, QUICK_SLOT)),
            Hotkey("F4", "Settings", page(lambda: settings_menu(self._settings, self._set))),
            Hotkey("F5", "Reset", self._reset),
            Hotkey("F6", "Open a program", page(lambda: program_menu(session, self.show))),
            Hotkey(
                "F7",
                "Tape, disk, RZX",
                page(lambda: media_menu(session, self._messages, self.show)),
            ),
            Hotkey("F8", "Pause", self._toggle_pause),
            Hotkey("F9", "Model, add-ons", page(lambda: machine_menu(session, self.show))),
            Hotkey("F10", "Printer", page(lambda: PrinterPage(session))),
            Hotkey("F11", "Full screen", step("fullscreen")),
            Hotkey("F12", "Screenshot", self._screenshot),
            REWIND,
            TURBO,
            Hotkey("Insert", "Record an RZX", partial(self._record, ".rzx")),
            Hotkey("Shift+Insert", "Paste (or Ctrl+V)", self._paste),
            Hotkey("Shift+F1", "Keys by position", step("keyboard")),
            Hotkey(RELEASE_KEY, "Release the mouse", self._mouse.release),
            Hotkey("Shift+F3", "Save slots", page(lambda: SlotsPage(session))),
            Hotkey("Shift+F4", "Arrows as joystick", step("arrows_as_joystick")),
            Hotkey("Shift+F5", "NMI", self._nmi),
            Hotkey("Shift+F6", "Arrows as any keys", page(lambda: KeyMapMenu(session))),
            Hotkey(
                "Shift+F7", "Pokes", page(lambda: PokesMenu(session, self._messages, self.show))
            ),
            Hotkey("Shift+F8", "Mute", step("muted")),
            Hotkey("Shift+F9", "Quieter", step("volume", -1)),
            Hotkey("Shift+F10", "Louder", step("volume")),
            Hotkey("Shift+F11", "Record a GIF", partial(self._record, ".gif")),
            Hotkey("Shift+F12", "Record a WAV", partial(self._record, ".wav")),
        ]

    @property
    def overlay(self) -> Overlay | None:
        return self._overlay if self._overlay and self._overlay.is_open else None

    @property
    def holds_machine(self) -> bool:
        return self.is_paused or bool(self.overlay and self.overlay.pauses)

    def show(self, overlay: Overlay | None) -> None:
        if self._overlay and self._overlay is not overlay:
            self._overlay.close()
        self._overlay = overlay

    def offer_programs(self) -> None:
        """The machine boots behind the menu, and typing goes straight to it."""
        self.show(program_menu(self._session, self.show, pauses=False))

    def offer_disk_programs(self) -> None:
        if self._session.needs_program_chosen:
            self._session.needs_program_chosen = False
            self.show(program_choice(self._session))

    def handle(self, event: pygame.Event) -> bool:
        """Act on an event. True keeps it from the machine."""
        if event.type == pygame.KEYUP:
            self.held = {hotkey for hotkey in self.held if not hotkey.matches(event)}
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.held.clear()
        elif event.type == pygame.DROPFILE:
            self._drop(Path(event.file))
        elif event.type == pygame.KEYDOWN and self._handle_key(event):
            return True
        return bool(self.overlay and self.overlay.handle(event))

    def _handle_key(self, event: pygame.Event) -> bool:
        hotkey = next((hotkey for hotkey in self.hotkeys if hotkey.matches(event)), None)
        if hotkey and hotkey.action:
            hotkey.action()
        elif hotkey and not (self.overlay and self.overlay.pauses):
            self.held.add(hotkey)
        elif event.key == pygame.K_ESCAPE and self.overlay:
            self.show(None)
        elif event.key == pygame.K_PAUSE:
            self._toggle_pause()
        elif event.key == pygame.K_v and self._is_paste_modifier(event):
            self._paste()
        elif self._session.playback.is_playing and not self.overlay:
            self._steer_playback(event.key)
        else:
            return False
        return True

    def _steer_playback(self, key: int) -> None:
        if key in _SKIPS:
            self._session.playback.skip(_SKIPS[key])
        elif key in ENTER_KEYS:
            self._feeder.cancel()
            self._session.playback.take_over()

    def _is_paste_modifier(self, event: pygame.Event) -> bool:
        """By position, Ctrl is SYMBOL SHIFT and V may be a game's key."""
        control = pygame.KMOD_CTRL if self._settings.keyboard == "typing" else 0
        return bool(event.mod & (pygame.KMOD_GUI | control)) and not event.text

    def _drop(self, file: Path) -> None:
        if isinstance(self.overlay, TapeMenu):
            return self.overlay.insert(file)
        if isinstance(self.overlay, DiskMenu):
            self._session.disks.insert(file)
            return self.show(None)
        question = swap_or_start(self._session, file)
        if not question:
            self._session.open(file)
        self.show(question)

    def _page(self, make: Callable[[], Overlay]) -> Callable[[], None]:
        """An action that opens an overlay, or closes the one that it opened."""

        def toggle() -> None:
            self.show(None if self.overlay and self._overlay_maker is make else make())
            self._overlay_maker = make

        return toggle

    def _stepper(self, name: str, steps: int = 1) -> Callable[[], None]:
        return lambda: self._set(name, next_value(self._settings, name, steps))

    def _set(self, name: str, value: object) -> None:
        setattr(self._settings, name, value)
        fire = ". Left Alt or right Ctrl fires." if name == "arrows_as_joystick" and value else ""
        self._messages.say(f"{label_of(name)}: {show_value(self._settings, name)}{fire}")
        try:
            save_setting(settings_file(), name, value)
        except ZxError as error:
            self._messages.trouble(f"{error} The change lasts until you quit.")

    def _toggle_pause(self) -> None:
        self.is_paused = not self.is_paused
        self._messages.say("Paused. F8 goes on." if self.is_paused else "Running")

    def _reset(self) -> None:
        self._feeder.cancel()
        self._session.reset()
        self.is_paused = False
        self._messages.say("Reset. Hold PageUp to undo it.")

    def _nmi(self) -> None:
        self._session.machine.nmi()
        self._messages.say("NMI")

    def _record(self, suffix: str) -> None:
        self._session.keepsakes.toggle_recording(suffix, self._session.machine)

    def _screenshot(self) -> None:
        game = self._session.game
        write = partial(save_picture, image=game.image, palette=game.palette)
        self._session.keepsakes.save_new("Screenshot", ".png", write)

    def _paste(self) -> None:
        try:
            text = pygame.scrap.get_text()
        except (pygame.error, UnicodeError):
            text = ""
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ")
        self._feeder.paste(text)
        typing = f"Pasting {len(text)} characters. Esc stops."
        self._messages.say(typing if text else "There is no text on the clipboard")
