"""A key that works the window instead of the machine."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame


@dataclass(frozen=True)
class Hotkey:
    name: str  # as the help shows it: SDL's name for the key, perhaps after "Shift+"
    meaning: str
    action: Callable[[], object] | None  # None for a key that acts while it is held

    def matches(self, event: pygame.Event) -> bool:
        modifier, _, key_name = self.name.rpartition("+")
        if event.key != pygame.key.key_code(key_name):
            return False
        return not self.action or bool(modifier) == bool(event.mod & pygame.KMOD_SHIFT)
