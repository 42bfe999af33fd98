"""Running until something happens: a condition, text on the screen, or an address."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from zxemu.arguments import seconds_as_tstates, whole_number
from zxemu.board import running as runner
from zxemu.errors import Timeout, UsageError

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

Text = str | re.Pattern[str]


def run_until(
    zx: "Machine",
    condition: Callable[..., object] | None,
    text: Text | None,
    pc: int | None,
    timeout: float,
) -> None:
    goals: dict[str, Callable[[], object]] = {}
    if condition is not None:
        goals["the condition was not met"] = _without_arguments(condition, zx)
    if text is not None:
        goals[f"{getattr(text, 'pattern', text)!r} did not appear"] = _text_finder(zx, text)
    addresses = [] if pc is None else [whole_number(pc, "pc", 0xFFFF)]
    if not goals and not addresses:
        raise UsageError("run_until needs a condition, text= or pc=.")
    deadline = zx.tstates + seconds_as_tstates(timeout, "timeout", zx.clock_hz)
    while not any(is_met() for is_met in goals.values()):
        if zx.tstates >= deadline:
            missed = [*goals, *(f"PC did not reach 0x{address:04X}" for address in addresses)]
            raise timeout_error(zx, " and ".join(missed), timeout)
        if runner.run(zx, deadline, zx.frame_count + 1 if goals else deadline, addresses):
            break


def _without_arguments(condition: Callable[..., object], zx: "Machine") -> Callable[[], object]:
    """A condition may take the machine as its argument."""
    if not callable(condition):
        raise UsageError(f"The condition {condition!r} cannot be called. For text, use text=.")
    code = getattr(condition, "__code__", None)
    needed = code.co_argcount - len(condition.__defaults__ or ()) if code else 0
    takes_machine = needed - hasattr(condition, "__self__") == 1
    return (lambda: condition(zx)) if takes_machine else condition


def _text_finder(zx: "Machine", text: Text) -> Callable[[], bool]:
    if not isinstance(text, str | re.Pattern):
        raise UsageError(f"text must be a string or a compiled pattern, not {text!r}.")
    pattern = re.compile(re.escape(text)) if isinstance(text, str) else text
    last_seen = b""

    def is_on_screen() -> bool:
        nonlocal last_seen
        seen = b"".join(part.tobytes() for part in zx._hardware.cells())
        has_changed, last_seen = seen != last_seen, seen
        return has_changed and pattern.search(zx.screen.text()) is not None

    return is_on_screen


def timeout_error(zx: "Machine", what: str, seconds: float) -> Timeout:
    edge = "+" + "-" * zx._hardware.cells().glyphs.shape[1] + "+"
    screen = "\n".join([edge, *(f"|{line}|" for line in zx.screen.text().split("\n")), edge])
    return Timeout(
        f"In {seconds:g} emulated seconds, {what}. PC is 0x{zx.cpu.pc:04X}, "
        f"and the screen shows:\n{screen}"
    )
