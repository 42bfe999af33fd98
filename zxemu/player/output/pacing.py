"""Holding emulated time to real time: by the sound device, or by the clock without one."""

import time

from zxemu.player.output.sound import Sound

# After a longer hold-up than this, carrying on is kinder than rushing to catch up.
_LONGEST_CATCH_UP_SECONDS = 0.25
_LONGEST_WAIT_SECONDS = 0.3


class Pacer:
    def __init__(self, sound: Sound) -> None:
        self._sound = sound
        self._due_at = time.perf_counter()
        self._frame_seconds = 0.0  # 0 while the machine is not running in real time

    def frame_done(self, frame_seconds: float) -> None:
        now = time.perf_counter()
        is_behind = now - self._due_at > _LONGEST_CATCH_UP_SECONDS
        if self._sound.is_running or is_behind or not self._frame_seconds:
            self._due_at = now
        self._due_at += frame_seconds
        self._frame_seconds = frame_seconds

    def rest(self, seconds: float) -> None:
        """Time that passes while paused or flat out is neither owed nor in hand."""
        self._due_at = time.perf_counter() + seconds
        self._frame_seconds = 0.0
        self._sound.rest()

    def wait(self) -> None:
        give_up_at = time.perf_counter() + _LONGEST_WAIT_SECONDS
        while (seconds := self._seconds_until_due()) > 0 and time.perf_counter() < give_up_at:
            time.sleep(max(seconds, 0.001))

    @property
    def is_late(self) -> bool:
        return bool(self._frame_seconds) and self._seconds_until_due() < 0

    def _seconds_until_due(self) -> float:
        if self._frame_seconds and self._sound.is_running:  # when the next frame's samples fit
            return self._sound.buffered_seconds + self._frame_seconds - self._sound.buffer_seconds
        return self._due_at - time.perf_counter()
