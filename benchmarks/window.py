"""Measure the real window: pacing, sound underruns, CPU share, memory, and key-to-picture delay.

    python benchmarks/window.py [PROGRAM] [--seconds 60]

It opens a window and plays sound, with the default settings. With no desktop, use `xvfb-run`.
The pace comes from the default sound device, or from the clock if there is none.
"""

import random
import resource
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path
from unittest import mock

import click

import zxemu
from zxemu.player import check_display

SETTLING_SECONDS = 3
PRESSES = 15
# di; loop: xor a; in a,(254); cpl; and 31; jr z,show; ld a,2; show: out (254),a; jr loop
BORDER_SHOWS_ANY_KEY = bytes.fromhex("f3 af dbfe 2f e61f 2802 3e02 d3fe 18f2")


def measure_pacing(player, seconds):
    player.run(seconds=SETTLING_SECONDS)
    underruns, emulated_from = player.sound.underruns, player.seconds_run
    wall_from, cpu_from = time.perf_counter(), time.process_time()
    player.sound.longest_gap_seconds = 0
    buffered, changed = [], []
    before = None

    def watch(frame):
        nonlocal before
        buffered.append(player.sound.buffered_seconds)
        picture = frame.image.tobytes()
        changed.append(picture != before)
        before = picture

    player.run(seconds=emulated_from + seconds, on_frame=watch)
    wall = time.perf_counter() - wall_from
    report("Paced by", f"the {player.sound.driver} device" if player.sound.driver else "the clock")
    report("Emulated time against real", f"{(player.seconds_run - emulated_from) / wall - 1:+.3%}")
    if player.sound.driver:
        report("Sound underruns", player.sound.underruns - underruns)
        report(
            "Longest gap between its requests", f"{player.sound.longest_gap_seconds * 1000:.1f} ms"
        )
        report("Most sound buffered", f"{max(buffered) * 1000:.1f} ms")
    report("Share of one core", f"{(time.process_time() - cpu_from) / wall:.1%}")
    report("Frames with a new picture", f"{statistics.mean(changed):.0%}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    report("Peak memory", f"{peak >> (20 if sys.platform == 'darwin' else 10)} MiB")


def measure_delay(player, label, machine, has_answered):
    """From a key event, posted at a random moment, until the picture that answers it is shown."""
    import pygame

    key = {"key": pygame.K_1, "scancode": pygame.KSCAN_1, "mod": 0}
    chance = random.Random(1)
    frames, seconds = [], []
    posted = {}

    def press():
        posted.update(at=time.perf_counter(), frame=player.frames_run)
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key))
        pygame.event.post(pygame.Event(pygame.TEXTINPUT, text="1"))

    for _ in range(PRESSES):
        player.session.start(machine.fork(), "delay")
        player.run(frames=player.frames_run + 10)
        timer = threading.Timer(chance.uniform(0.02, 0.04), press)
        timer.start()
        while not has_answered(player.session):
            player.run(frames=player.frames_run + 1)
        seconds.append(time.perf_counter() - posted["at"])
        frames.append(player.frames_run - posted["frame"])
        pygame.event.post(pygame.Event(pygame.KEYUP, key))
        player.run(frames=player.frames_run + 5)
    typical = f"{statistics.median(frames)} frames, {statistics.median(seconds) * 1000:.0f} ms"
    report(f"Key to picture, {label}", f"median {typical}; worst {max(frames)} frames")


def report(label, figure):
    print(f"{label:<36}{figure}", flush=True)


@click.command(help=__doc__)
@click.argument("program", default="demo")
@click.option("--seconds", default=60.0)
def main(program, seconds):
    check_display()
    from zxemu.player.player import open_player

    with (
        tempfile.TemporaryDirectory() as no_settings,
        mock.patch("platformdirs.user_config_path", return_value=Path(no_settings)),
        open_player(zxemu.open(program), program, {}) as player,
    ):
        measure_pacing(player, seconds)
        prompt = zxemu.Machine("48k")
        prompt.run(seconds=3)
        polling = prompt.fork()
        polling.memory[0x8000 : 0x8000 + len(BORDER_SHOWS_ANY_KEY)] = BORDER_SHOWS_ANY_KEY
        polling.cpu.pc = 0x8000
        measure_delay(player, "machine code", polling, lambda s: s.game.image[-1, 0] == 2)
        measure_delay(player, "48K editor", prompt, lambda s: "\n1K" in s.machine.screen.text())


if __name__ == "__main__":
    main()
