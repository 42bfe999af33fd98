"""Watching a board run. An observer is no part of its state, and does not pass to a fork."""

from collections.abc import Callable
from dataclasses import dataclass

from zxemu.core.computer import Computer
from zxemu.core.probe.state import Call, Probe


@dataclass
class CoreCall:
    """How the core is about to be called."""

    z: Computer  # whose deadlines an observer may bring nearer
    goals: list[int]
    routine: Call | None
    probe: Probe | None = None  # to run one instruction at a time with
    is_watched: bool = False  # every bus cycle is logged


class Observer:
    def before_core(self, call: CoreCall) -> None:
        pass

    def after_core(self) -> None:
        """Even if Ctrl-C arrives as it returns."""

    def after_frame(self) -> None:
        """A frame has ended since `before_core`, or several."""

    def serve(self) -> None:
        """The core has returned early, and the devices have been served. This may raise."""


class EachFrame(Observer):
    def __init__(self, action: Callable[[], object]) -> None:
        self._action = action

    def before_core(self, call: CoreCall) -> None:
        call.z.frame_deadline = min(call.z.frame_deadline, call.z.frame_count + 1)

    def after_frame(self) -> None:
        self._action()
