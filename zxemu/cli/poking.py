"""`zxemu run --poke`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from zxemu.terminal import say

if TYPE_CHECKING:
    from zxemu.formats.pokes import Poke
    from zxemu.machine.machine import Machine
    from zxemu.machine.poke_timing import PokesAfterLoading


class Poker:
    """A poke that makes no sense is refused before anything is loaded."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._pokes: list[Poke] = []
        for text in texts:
            from zxemu.machine.pokes import pokes_named

            self._pokes += pokes_named(text)
        self._waiting: PokesAfterLoading | None = None

    def attach(self, zx: "Machine", is_loaded: bool) -> None:
        if self._pokes:
            from zxemu.machine.poke_timing import PokesAfterLoading

            if not is_loaded:
                zx.basic.wait_for_prompt()  # the ROM clears the memory as it starts
            self._waiting = PokesAfterLoading(zx, self._pokes)

    def say_if_unused(self) -> None:
        if self._waiting and not self._waiting.has_poked:
            say("nothing was poked, because the run ended before the program had loaded.")
