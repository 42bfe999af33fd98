"""A page that is drawn over the picture."""

from abc import ABC, abstractmethod

import pygame

from zxemu.player.output.canvas import Box, Canvas


class Overlay(ABC):
    pauses = True  # the machine waits while this is open
    is_open = True
    picture_box: Box | None = None  # where the picture goes instead of filling the window

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def handle(self, event: pygame.Event) -> bool:
        """Act on an event. True keeps it from the machine."""

    @abstractmethod
    def appearance(self) -> object:
        """A value that differs when the overlay changes other than by an event."""

    def close(self) -> None:
        self.is_open = False
