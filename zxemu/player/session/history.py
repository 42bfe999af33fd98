"""The recent past, kept as copies of the machine, for rewinding."""

from dataclasses import dataclass
from typing import Generic, TypeVar

State = TypeVar("State")

KEPT_SECONDS = 30
_STEP_SECONDS = 0.25
# A copy takes 1 MiB or more, so beyond the last few seconds only one a second stays.
_FINE_STEPS = 12
_STEPS_PER_COARSE_STEP = 4


@dataclass(frozen=True)
class _Point(Generic[State]):
    step: int
    state: State


class History(Generic[State]):
    def __init__(self) -> None:
        self._points: list[_Point[State]] = []
        self.now_seconds = 0.0

    @property
    def wants_point(self) -> bool:
        return not self._points or self._points[-1].step < self._step

    @property
    def _step(self) -> int:
        return int(self.now_seconds / _STEP_SECONDS)

    def add(self, state: State) -> None:
        self._points = [point for point in self._points if self._is_worth_keeping(point.step)]
        self._points.append(_Point(self._step, state))

    def go_back(self, seconds: float) -> State | None:
        """Turn the clock back, and return the latest state from before the new time."""
        if not self._points:
            return None
        earliest_seconds = self._points[0].step * _STEP_SECONDS
        self.now_seconds = max(self.now_seconds - seconds, earliest_seconds)
        while len(self._points) > 1 and self._points[-1].step > self._step:
            self._points.pop()
        return self._points[-1].state

    def resume(self) -> None:
        """Go on from the point that `go_back` gave last."""
        if self._points:
            self.now_seconds = self._points[-1].step * _STEP_SECONDS

    def _is_worth_keeping(self, step: int) -> bool:
        age_steps = self._step - step
        if step % _STEPS_PER_COARSE_STEP:
            return age_steps <= _FINE_STEPS
        return age_steps < KEPT_SECONDS / _STEP_SECONDS + _STEPS_PER_COARSE_STEP
