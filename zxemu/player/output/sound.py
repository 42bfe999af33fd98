"""The sound device, fed from a short queue that the pacer keeps topped up."""

import time

import numpy as np
import pygame
from numpy.typing import NDArray

# `_sdl2.audio.AudioDevice` would be more direct, but closing one can deadlock on its callback.
from pygame._sdl2.mixer import set_post_mix  # type: ignore[import-not-found]

from zxemu.player.messages import Messages
from zxemu.player.output.alsa import silence_alsa

_CHUNK_SAMPLES = 512
_SAMPLE_BYTES = 4  # two 16-bit channels
_STALLED_AFTER_SECONDS = 0.25


class Sound:
    def __init__(self, buffer_seconds: float, sample_rate: int, messages: Messages) -> None:
        self.buffer_seconds = buffer_seconds
        self.sample_rate = sample_rate
        self.driver = ""
        self.underruns = 0
        self.longest_gap_seconds = 0.0  # between requests; a long one starves the device itself
        self._messages = messages
        self._queue = bytearray()  # the device's thread takes from the front; we add at the back
        self._is_flowing = False
        self._is_fed = False
        self._is_lost = False
        self._pulled_at = 0.0
        if not self._open():
            messages.report("There is no sound device, so the machine is silent")

    def handle(self, event: pygame.Event) -> None:
        """Follow a device that is unplugged, and look again when the user comes back."""
        if event.type == pygame.AUDIODEVICEREMOVED and not event.iscapture and self.driver:
            self._is_lost = not self._open()
            outcome = "There is no other." if self._is_lost else "The default one is in use."
            self._messages.report(f"A sound device was unplugged. {outcome}")
        elif event.type == pygame.WINDOWFOCUSGAINED and self._is_lost and self._open():
            self._is_lost = False
            self._messages.say("The sound is back")

    def _open(self) -> bool:
        self.close()
        silence_alsa()
        try:
            pygame.mixer.init(self.sample_rate, -16, 2, _CHUNK_SAMPLES, allowedchanges=0)
        except pygame.error:
            return False
        if pygame.mixer.get_driver() == "dummy":  # plays nothing, and its clock is 2% out
            self.close()
            return False
        self.driver = pygame.mixer.get_driver()
        self._pulled_at = time.perf_counter()
        set_post_mix(self._fill)
        return True

    def close(self) -> None:
        pygame.mixer.quit()
        self.driver = ""
        self._queue.clear()
        self._is_flowing = False

    @property
    def is_running(self) -> bool:
        """False too when an unplugged device has stopped asking for samples."""
        return bool(self.driver) and time.perf_counter() - self._pulled_at < _STALLED_AFTER_SECONDS

    @property
    def buffered_seconds(self) -> float:
        """The queue, plus what is left of the chunk that the device is playing."""
        playing = _CHUNK_SAMPLES / self.sample_rate - (time.perf_counter() - self._pulled_at)
        return self._queued_seconds + max(playing, 0) * self._is_flowing

    @property
    def _queued_seconds(self) -> float:
        return len(self._queue) / _SAMPLE_BYTES / self.sample_rate

    def play(self, samples: NDArray[np.int16], sample_rate: int, gain: float) -> None:
        if sample_rate != self.sample_rate:
            self.sample_rate = sample_rate
            self._open()
        if self.is_running:
            both_channels = np.empty((len(samples), 2), np.int16)
            both_channels[:] = (samples[:, None] if samples.ndim == 1 else samples) * gain
            self._queue += both_channels.tobytes()
            self._is_fed = True

    def rest(self) -> None:
        """No samples are coming for a while, so running dry is not an underrun."""
        self._is_fed = False

    def _fill(self, _mixer: object, output: memoryview) -> None:
        """Called on the device's thread, with `output` full of silence."""
        before, self._pulled_at = self._pulled_at, time.perf_counter()
        self.longest_gap_seconds = max(self.longest_gap_seconds, self._pulled_at - before)
        if not self._is_flowing and self._queued_seconds < self.buffer_seconds / 2:
            return
        chunk = self._queue[: len(output)]
        del self._queue[: len(chunk)]
        output[: len(chunk)] = chunk
        self._is_flowing = len(chunk) == len(output)
        self.underruns += self._is_fed and not self._is_flowing
