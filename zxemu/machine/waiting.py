"""Running until something happens: a condition, text on the screen, or an address."""

import re
from collections.abc import Callable

from zxemu.arguments import seconds_as_tstates
from zxemu.board.banking import paged_bank
from zxemu.board.board import Board
from zxemu.errors import UsageError
from zxemu.firmware.screen_text import font_of, screen_text, timeout_error
from zxemu.symbols import BankedAddress

Text = str | re.Pattern[str]


def run_until(
    board: Board,
    machine: object,
    condition: Callable[..., object] | None,
    text: Text | None,
    places: list[BankedAddress],
    timeout: float,
) -> None:
    goals: dict[str, Callable[[], object]] = {}
    if condition is not None:
        goals["the condition was not met"] = _without_arguments(condition, machine)
    if text is not None:
        goals[f"{getattr(text, 'pattern', text)!r} did not appear"] = _text_finder(board, text)
    addresses = [place.address for place in places]
    if not goals and not addresses:
        raise UsageError("run_until needs a condition, text= or pc=.")
    deadline = board.tstates + seconds_as_tstates(timeout, "timeout", board.z.clock_hz)
    while not any(is_met() for is_met in goals.values()):
        if board.tstates >= deadline:
            missed = [*goals, *(f"PC did not reach 0x{address:04X}" for address in addresses)]
            raise timeout_error(board, " and ".join(missed), timeout)
        if board.run(deadline, board.z.frame_count + 1 if goals else deadline, addresses):
            pc = board.cpu.pc
            if {BankedAddress(pc), BankedAddress(pc, paged_bank(board, pc))} & set(places):
                break


def _without_arguments(condition: Callable[..., object], machine: object) -> Callable[[], object]:
    """A condition may take the machine as its argument."""
    if not callable(condition):
        raise UsageError(f"The condition {condition!r} cannot be called. For text, use text=.")
    code = getattr(condition, "__code__", None)
    needed = code.co_argcount - len(condition.__defaults__ or ()) if code else 0
    takes_machine = needed - hasattr(condition, "__self__") == 1
    return (lambda: condition(machine)) if takes_machine else condition


def _text_finder(board: Board, text: Text) -> Callable[[], bool]:
    if not isinstance(text, str | re.Pattern):
        raise UsageError(f"text must be a string or a compiled pattern, not {text!r}.")
    pattern = re.compile(re.escape(text)) if isinstance(text, str) else text
    last_seen = b""

    def is_on_screen() -> bool:
        nonlocal last_seen
        seen = b"".join(part.tobytes() for part in board.cells(font_of(board)) if part is not None)
        has_changed, last_seen = seen != last_seen, seen
        return has_changed and pattern.search(screen_text(board)) is not None

    return is_on_screen
