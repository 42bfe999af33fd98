"""The window's loop: wait until a frame is due, read the input, run the frame, play and draw it."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import pygame

from zxemu.board.frame import Frame
from zxemu.debug.breakpoints import Break
from zxemu.errors import ZxError, ZxWarning
from zxemu.machine.machine import Machine
from zxemu.player.controls import REWIND, TURBO, Controls
from zxemu.player.input.gamepads import Gamepads
from zxemu.player.input.joysticks import Joysticks, describe_arrows
from zxemu.player.input.keyboard import Keyboard, with_text
from zxemu.player.input.mouse import Mouse, has_mouse
from zxemu.player.messages import Messages
from zxemu.player.output.canvas import forget_fonts
from zxemu.player.output.pacing import Pacer
from zxemu.player.output.sound import Sound
from zxemu.player.output.window import Window
from zxemu.player.remote import Remote
from zxemu.player.session.loading import is_loading
from zxemu.player.session.session import Session
from zxemu.player.session.source import Source
from zxemu.player.settings import Settings, load_settings, settings_file

_TICK_SECONDS = 0.02  # between pictures, when they are not paced by the machine's frames
_SEEK_TICK_SECONDS = 0.1
_REWIND_SPEED = 3
_RELOAD_POLL_SECONDS = 0.25
_LONGEST_UNDRAWN_SECONDS = 0.1


class Player:
    def __init__(self, session: Session, settings: Settings, messages: Messages) -> None:
        self.session = session
        self.settings = settings
        self.messages = messages
        self.window = Window(settings, session.game.image)
        self.keyboard = Keyboard(session, settings, messages)
        self.mouse = Mouse(messages)
        self.controls = Controls(session, self.keyboard.feeder, self.mouse, settings, messages)
        self.sound = Sound(settings.sound_buffer_ms / 1000, session.machine.sample_rate, messages)
        self.remote: Remote | None = None
        self.frames_run = 0
        self.seconds_run = 0.0
        self._gamepads = Gamepads(messages)
        self._joysticks = Joysticks(settings, self.keyboard.feeder)
        self._pacer = Pacer(self.sound)
        self._has_quit = self._is_picture_stale = False
        self._drawn_at = self._polled_at = 0.0

    def run(
        self,
        *,
        seconds: float | None = None,
        frames: int | None = None,
        on_frame: Callable[[Frame], None] | None = None,
        reload: Callable[[], Machine | None] | None = None,
        should_close: Callable[[], bool] = lambda: False,
    ) -> None:
        def is_over() -> bool:
            limits = ((self.seconds_run, seconds), (self.frames_run, frames))
            return self._has_quit or any(end is not None and now >= end for now, end in limits)

        while not is_over() and not should_close():
            self._pacer.wait()
            self.handle_events()
            if reload:
                self._poll(reload)
            for frame in self.advance():
                if on_frame:
                    on_frame(frame)
                if is_over():
                    break
            self.draw()

    def handle_events(self) -> None:
        for event in with_text(self._take_events()):
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self._has_quit = True
            if self.controls.overlay or event.type == pygame.WINDOWEXPOSED:
                self.window.invalidate()
            with self.messages.catching_trouble():
                self.sound.handle(event)
                self._gamepads.handle(event)
                self.keyboard.watch(event)
                if self._takes_mouse:
                    self.mouse.handle(event, self.window.picture_scale(self.session.game.image))
                if not self.controls.handle(event) and self._takes_keys:
                    self.keyboard.handle(event)
        with self.messages.catching_trouble():
            if self.session.finish_opening():
                self.controls.is_paused = False
            self.controls.offer_disk_programs()
        if not self._takes_mouse:
            self.mouse.release()

    def _take_events(self) -> list[pygame.Event]:
        try:
            return pygame.event.get()
        except (SystemError, UnicodeError):  # how pygame fails on such a name
            self.messages.trouble("The dropped file's name is not UTF-8. F6 can open it.")
            return [pygame.Event(pygame.WINDOWFOCUSLOST)]  # a release may have been lost with it

    def _poll(self, reload: Callable[[], Machine | None]) -> None:
        if time.monotonic() - self._polled_at >= _RELOAD_POLL_SECONDS:
            self._polled_at = time.monotonic()
            with self.messages.catching_trouble():
                if machine := reload():
                    self.session.start(machine, self.session.first_title, self.session.first_source)
                    self.messages.forget("trouble")
                    self.messages.say(f"Reloaded {self.session.first_title}")

    @property
    def _is_held(self) -> bool:
        is_stopped = self.remote and self.remote.is_stopped
        return self.controls.holds_machine or bool(self.session.opening or is_stopped)

    @property
    def _takes_keys(self) -> bool:
        return not (self._is_held or self.session.playback.is_playing)

    @property
    def _takes_mouse(self) -> bool:
        return has_mouse(self.session.machine) and not (self.controls.overlay or self._is_held)

    @property
    def _is_hurrying(self) -> bool:
        hurries_tape = self.settings.hurry_tapes and is_loading(self.session.machine)
        hurries_disk = self.settings.hurry_disks and self.session.is_disk_busy
        return hurries_tape or hurries_disk or TURBO in self.controls.held

    def advance(self) -> Iterator[Frame]:
        """Run the frames that come before the next picture: one, or none, or in a hurry many."""
        if self.remote:
            yield from self._advance_under(self.remote)
        else:
            yield from self._advance()

    def _advance_under(self, remote: Remote) -> Iterator[Frame]:
        remote.follow(self.session.machine)
        # At a stop, the time between pictures is spent listening, so that steps are quick.
        was_asked = remote.serve(_TICK_SECONDS if remote.is_stopped else 0)
        if remote.is_stopped:
            if was_asked or self._is_picture_stale:
                self.session.show_still()
            self._is_picture_stale = False
            self._pacer.rest(0)
            return
        self._is_picture_stale = True
        try:
            yield from self._advance()
        except Break as stop:
            remote.stop_at(stop)

    def _advance(self) -> Iterator[Frame]:
        if REWIND in self.controls.held:
            self.session.rewind(_TICK_SECONDS * _REWIND_SPEED)
            self._pacer.rest(_TICK_SECONDS)
        elif self.session.playback.is_seeking:
            self._seek()
        elif self._is_held:
            self._pacer.rest(_TICK_SECONDS)
        elif self._is_hurrying:
            self._pacer.rest(0)
            until = time.perf_counter() + _TICK_SECONDS
            while self._is_hurrying and time.perf_counter() < until:
                yield self._run_frame()
        else:
            frame = self._run_frame()
            gain = 0 if self.settings.muted else (self.settings.volume / 100) ** 2
            self.sound.play(frame.audio, self.session.machine.sample_rate, gain)
            self._pacer.frame_done(frame.tstates / self.session.machine.clock_hz)
            yield frame

    def _seek(self) -> None:
        playback, until = self.session.playback, time.perf_counter() + _SEEK_TICK_SECONDS
        self._pacer.rest(0)
        with self.messages.catching_trouble():
            while playback.is_seeking and time.perf_counter() < until:
                playback.seek_on()
            playback.show_place()

    def _run_frame(self) -> Frame:
        keys, pads = self.keyboard.take_directions(), self._gamepads.directions()
        self._joysticks.steer(self.session.game, keys, pads)
        with self.messages.catching_trouble():
            self.keyboard.feeder.feed(self.session.machine)
        self.mouse.feed(self.session.machine)
        frame = self.session.run_frame()
        self.frames_run += 1
        self.seconds_run += frame.tstates / self.session.machine.clock_hz
        return frame

    def draw(self) -> None:
        if self._pacer.is_late and time.monotonic() - self._drawn_at < _LONGEST_UNDRAWN_SECONDS:
            return  # a missed picture is noticed less than a gap in the sound
        self._drawn_at = time.monotonic()
        machine, playback = self.session.machine, self.session.playback
        progress = round(machine.tape.progress, 2) if is_loading(machine) else None
        self.window.set_caption(self.session.caption)
        self.window.draw(
            self.session.game.image,
            self.session.game.palette,
            self.controls.overlay,
            self.messages.current(),
            self._status(progress),
            playback.progress if playback.is_playing else progress,
            describe_arrows(self.session.game, self.settings),
            self.session.game.earlier if self.settings.blend_frames else None,
        )

    def _status(self, tape_progress: float | None) -> str:
        opening = self.session.opening
        states = [
            opening and f"Opening {opening.title}… (the first time takes a while)",
            self.controls.is_paused and "Paused",
            self.remote.status if self.remote else "",
            REWIND in self.controls.held and "Rewinding",
            TURBO in self.controls.held and "Turbo",
            tape_progress is not None and f"Tape playing: {tape_progress:.0%}",
            self.session.is_disk_busy and self.session.disks.status,
            self.session.playback.status,
            *(f"Recording {suffix[1:].upper()}" for suffix in self.session.keepsakes.recorders),
        ]
        return "   ".join(state for state in states if state)


@contextmanager
def open_player(
    machine: Machine, title: str, open_options: dict[str, Any], source: Source | None = None
) -> Iterator[Player]:
    """Open the window and the sound, and however the block ends, write what is owed and close."""
    messages = Messages()
    messages.say("F1 shows the keyboard and the hotkeys")
    try:
        settings = load_settings(settings_file())
    except ZxError as error:
        settings = Settings()
        messages.trouble(f"{error} The default settings are in use.")
    with ExitStack() as stack:
        stack.callback(pygame.quit)
        stack.callback(forget_fonts)
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("always", ZxWarning)
        warnings.showwarning = lambda message, *_, **__: messages.report(f"warning: {message}")
        pygame.font.init()
        session = Session(machine, title, open_options, settings, messages, source)
        stack.callback(session.close)
        player = Player(session, settings, messages)
        stack.callback(player.window.close)
        stack.callback(player.sound.close)
        yield player
