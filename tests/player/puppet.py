"""The player driven frame by frame with made-up events, with no waiting for real time."""

from contextlib import contextmanager

import pygame
import pytest

import zxemu
from zxemu.player.player import open_player


def booted(model):
    try:
        machine = zxemu.Machine(model)
    except zxemu.MissingRom:
        pytest.skip(f"the {model} ROM is absent")
    machine.run(seconds=4)
    return machine


def key_events(name, text="", mod=0):
    """The events of a press, and that of its release. `name` is that of a `pygame.KSCAN_`."""
    code = getattr(pygame, f"K_{name.lower()}", None) or getattr(pygame, f"K_{name}")
    key = {"key": code, "scancode": getattr(pygame, f"KSCAN_{name}"), "mod": mod}
    press = [pygame.Event(pygame.KEYDOWN, key)]
    press += [pygame.Event(pygame.TEXTINPUT, text=text)] if text else []
    return press, [pygame.Event(pygame.KEYUP, key)]


class Puppet:
    def __init__(self, player):
        self.player = player

    @classmethod
    @contextmanager
    def opened(cls, machine):
        with open_player(booted(machine) if isinstance(machine, str) else machine, "game", {}) as p:
            puppet = cls(p)
            puppet.run(1)
            yield puppet

    @property
    def machine(self):
        return self.player.session.machine

    @property
    def messages(self):
        return "\n".join(message.text for message in self.player.messages.current())

    def send(self, *events):
        for event in events:
            pygame.event.post(event)
        self.player.handle_events()

    def down(self, *key, **named):
        self.send(*key_events(*key, **named)[0])

    def up(self, name):
        self.send(*key_events(name)[1])

    def tap(self, *key, **named):
        press, release = key_events(*key, **named)
        self.send(*press, *release)

    def type(self, text):
        """All within one frame. Symbols come from one key, as only their text should matter."""
        for character in text:
            if character == "\n":
                self.tap("RETURN")
            else:
                name = character.upper() if character.isascii() and character.isalnum() else "SLASH"
                self.tap(name, character, pygame.KMOD_LSHIFT * character.isupper())

    def click(self, place):
        kinds = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
        self.send(*(pygame.Event(kind, pos=place.center, button=1) for kind in kinds))

    def choose(self, label):
        """Work the open menu with the keys."""
        labels = [row.label for row in self.player.controls.overlay.rows()]
        for _ in labels:
            self.tap("PAGEUP")
        for _ in range(next(n for n, found in enumerate(labels) if label in found)):
            self.tap("DOWN")
        self.tap("RETURN")

    def rows(self):
        return {row.label: row.detail for row in self.player.controls.overlay.rows()}

    def drop(self, file):
        self.send(pygame.Event(pygame.DROPFILE, file=str(file)))
        self.finish_opening()

    def finish_opening(self):
        if opening := self.player.session.opening:
            opening.outcome.exception()
        self.send()

    def run(self, pictures):
        for _ in range(pictures):
            self.send()
            list(self.player.advance())

    def run_until(self, text, pictures=3000):
        for _ in range(pictures // 10):
            self.run(10)
            if text in self.machine.screen.text():
                return
        pytest.fail(f"{text!r} did not appear on:\n{self.machine.screen.text()}")

    def pixels(self):
        self.player.window.invalidate()
        self.player._pacer.rest(0)
        self.player.draw()
        return pygame.surfarray.array3d(self.player.window._window.get_surface()).swapaxes(0, 1)
