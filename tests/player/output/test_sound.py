"""The queue and the pacer, against a simulated device and clock."""

import numpy as np
import pygame
import pytest

from zxemu.player.messages import Messages
from zxemu.player.output import pacing, sound

RATE = 44100
FRAME_SECONDS = 69888 / 3_500_000


class Host:
    """Stands in for `time` and for a device whose crystal runs at `speed`."""

    def __init__(self, monkeypatch, speed=1.0, has_device=True):
        self.now = self.pull_at = 1000.0
        self.speed = speed
        self.has_device = has_device
        self.fill = None
        self.heard = bytearray()
        for module in (sound, pacing):
            monkeypatch.setattr(module, "time", self)
        monkeypatch.setattr(sound, "set_post_mix", lambda fill: setattr(self, "fill", fill))
        monkeypatch.setattr(pygame.mixer, "init", self._open)
        monkeypatch.setattr(pygame.mixer, "get_driver", lambda: "simulated")
        self.messages = Messages()
        self.sound = sound.Sound(0.06, RATE, self.messages)
        self.pacer = pacing.Pacer(self.sound)

    def _open(self, *_, **__):
        if not self.has_device:
            raise pygame.error("no device")

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        wake_at = self.now + seconds
        while self.fill and self.pull_at <= wake_at:
            self.now, chunk = self.pull_at, bytearray(2048)
            self.fill(None, memoryview(chunk))
            self.heard += chunk
            self.pull_at += 512 / RATE / self.speed
        self.now = wake_at

    def play(self, frames, work_seconds=lambda frame: 0.003):
        """Plays the ramp 1, 2, 3... Returns the speed, and the most that was ever buffered."""
        began, most_seconds = self.now, 0
        for frame in range(frames):
            self.pacer.wait()
            first, last = (round(n * FRAME_SECONDS * RATE) for n in (frame, frame + 1))
            self.sound.play((np.arange(first, last) % 30000 + 1).astype(np.int16), RATE, 1)
            self.pacer.frame_done(FRAME_SECONDS)
            most_seconds = max(most_seconds, self.sound.buffered_seconds)
            self.sleep(work_seconds(frame))
        return frames * FRAME_SECONDS / (self.now - began), most_seconds


@pytest.mark.parametrize("speed", [0.99, 1.0, 1.01])
def test_the_device_sets_the_pace_and_gets_every_sample_in_order(monkeypatch, speed):
    host = Host(monkeypatch, speed)
    reached, most_seconds = host.play(3000, lambda frame: 0.035 if frame % 97 == 50 else 0.003)
    heard = np.trim_zeros(np.frombuffer(host.heard, np.int16)[::2], "f")
    assert (heard == np.arange(len(heard)) % 30000 + 1).all()
    assert reached == pytest.approx(speed, rel=0.002)
    assert most_seconds < 0.0601
    assert host.sound.underruns == 0


def test_a_long_hold_up_counts_as_one_underrun(monkeypatch):
    host = Host(monkeypatch)
    host.play(100, lambda frame: 0.2 if frame == 50 else 0.003)
    assert host.sound.underruns == 1


def test_without_a_device_the_clock_sets_the_pace(monkeypatch):
    host = Host(monkeypatch, has_device=False)
    reached, _ = host.play(3000, lambda frame: 0.1 if frame % 97 == 0 else 0.003)
    assert reached == pytest.approx(1, rel=0.001)
    assert "no sound device" in host.messages.current()[0].text


def test_a_device_that_stops_asking_does_not_stop_the_game(monkeypatch):
    host = Host(monkeypatch)
    host.play(50)
    host.fill = None
    assert host.play(3000)[0] == pytest.approx(1, rel=0.005)


def test_an_unplugged_device_is_reported_and_found_again(monkeypatch):
    host = Host(monkeypatch)
    host.has_device = False
    host.sound.handle(pygame.Event(pygame.AUDIODEVICEREMOVED, iscapture=0))
    assert "unplugged" in host.messages.current()[-1].text and not host.sound.is_running
    host.has_device = True
    host.sound.handle(pygame.Event(pygame.WINDOWFOCUSGAINED))
    assert host.sound.is_running
