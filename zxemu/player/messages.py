"""The brief messages at the foot of the window."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from zxemu import terminal
from zxemu.errors import ZxError

_SHORTEST_SECONDS = 2.0
_HINT_SECONDS = 6.0
_CHARACTERS_READ_PER_SECOND = 20
_MOST_SHOWN = 3


@dataclass(frozen=True)
class Message:
    text: str
    kind: str
    expires_at: float


class Messages:
    def __init__(self) -> None:
        self._messages: list[Message] = []

    def say(self, text: str) -> None:
        """Confirm an action. It replaces the last such message."""
        self.forget("action")
        self._add(text, "action")

    def report(self, text: str, kind: str = "news") -> None:
        """Tell of something that may be wanted later, so it goes to the terminal as well."""
        terminal.say(text)
        self._add(text, kind)

    def hint(self, text: str) -> None:
        """Advise on the game. It stays for long enough to be acted on."""
        self._add(text, "hint", _HINT_SECONDS)

    def trouble(self, cause: object) -> None:
        self.report(str(cause), "trouble")

    @contextmanager
    def catching_trouble(self) -> Iterator[None]:
        """Show an error instead of letting it end the game."""
        try:
            yield
        except ZxError as error:
            self.trouble(error)

    def forget(self, kind: str) -> None:
        self._messages = [message for message in self._messages if message.kind != kind]

    def current(self) -> list[Message]:
        now = time.monotonic()
        self._messages = [message for message in self._messages if message.expires_at > now]
        return self._messages

    def _add(self, text: str, kind: str, least_seconds: float = _SHORTEST_SECONDS) -> None:
        seconds = least_seconds + len(text) / _CHARACTERS_READ_PER_SECOND
        others = [message for message in self._messages if message.text != text]
        self._messages = [*others, Message(text, kind, time.monotonic() + seconds)][-_MOST_SHOWN:]
