"""Time and memory to open and play a long tape, and one ten times as long."""

import random
import time
import tracemalloc

from zxemu.formats.reading import parse
from zxemu.formats.tape.blocks import TAPE_HZ
from zxemu.formats.tape.cassette import Position
from zxemu.formats.tape.contents import Kind, Tape, spectrum_file
from zxemu.formats.tape.playing.playback import next_pulses
from zxemu.formats.writing import encode


def open_and_play(data: bytes) -> None:
    tape, position = parse(data, "long").content, Position()
    assert isinstance(tape, Tape)
    while pulses := next_pulses(tape, position):
        position = pulses.after


def measure(suffix: str, games: int) -> str:
    code = random.Random(0).randbytes(48_000)
    tape = Tape(spectrum_file(Kind.CODE, "game", code, 16384) * games)
    data = encode(tape, f"long.{suffix}")
    started = time.process_time()
    open_and_play(data)
    seconds = time.process_time() - started
    tracemalloc.start()
    open_and_play(data)
    peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    minutes = tape.start_tstates[-1] / TAPE_HZ / 60
    cells = (
        f"{minutes:.0f} min",
        f"{len(data) / 1e6:.1f} MB",
        f"{seconds:.2f} s",
        f"{peak_mb:.1f} MB",
    )
    return f"| `.{suffix}` | {' | '.join(cells)} |"


if __name__ == "__main__":
    print("| Format | Tape | File | To open and play it all | Memory beyond the file |")
    print("|---|---|---|---|---|")
    for suffix in ("tzx", "csw", "wav"):
        for games in (2, 20):
            print(measure(suffix, games))
