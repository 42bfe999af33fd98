"""Holding emulated time to real time: by the sound device, or by the clock without one."""

import time

from zxemu.player.sound import Sound

# After a longer hold-up than this, carrying on is kinder than rushing to catch up.
_LONGEST_CATCH_UP_SECONDS = 0.25


class Pacer:
    def __init__(self, sound: Sound) -> None:
        self._sound = sound
        self._due_at = time.perf_counter()
        self._frame_seconds = 0.0

    def frame_done(self, frame_seconds: float) -> None:
        self._frame_seconds = frame_seconds
        now = time.perf_counter()
        if self._sound.is_running or now - self._due_at > _LONGEST_CATCH_UP_SECONDS:
            self._due_at = now
        self._due_at += frame_seconds

    def restart(self) -> None:
        """Time that passes while paused or flat out is neither owed nor in hand."""
        self._due_at = time.perf_counter()
        self._sound.rest()

    def seconds_until_due(self) -> float:
        if self._sound.is_running:  # due when the next frame's samples will fit
            return self._sound.buffered_seconds + self._frame_seconds - self._sound.buffer_seconds
        return self._due_at - time.perf_counter()
