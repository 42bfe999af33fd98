"""Time the same work on zxemu, SkoolKit, Fuse, ZEsarUX, zx and z80, interleaved in one run.

    pip install -e '.[benchmarks]'
    python benchmarks/peers.py [--rounds 7] [--chart docs/images/speed.png]

Every ratio is the median of those within each round. docs/speed.md says what each has switched on.
"""

import atexit
import copy
import os
import select
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

import click
import z80
import zx as kosarev_zx
from skoolkit.ccmiosimulator import CCMIOSimulator
from zesarux import ZESARUX, zesarux_trial

import zxemu
from zxemu.bench import workloads
from zxemu.bench.timing import describe_host, describe_versions, run_once, warmed_up
from zxemu.bench.workloads import FRAME_TSTATES, WORKLOADS, Workload
from zxemu.formats.reading import read
from zxemu.media.places import media_folder

REPORT_ADDRESS = 0x1303  # where the 48K ROM goes when a program ends
ZX_FRAMES = 300
FUSE = shutil.which("fuse-sdl")
FUSE_OPTIONS = "--rom-48 48.rom --speed 1000000 --no-sound --printer --zxprinter --textfile paper"
ZEXALL_TSTATES = 600_000_000
# The indices of SkoolKit's registers.
PAIRS = {"af": 0, "bc": 2, "de": 4, "hl": 6, "ix": 8, "iy": 10}
PAIRS |= {"af_": 16, "bc_": 18, "de_": 20, "hl_": 22}
SINGLES = {"sp": 12, "i": 14, "r": 15, "pc": 24, "iff1": 26, "im": 27, "halted": 28, "wz": 29}
CLOCK = 25

# Our result, the peer's, and the goal for their ratio.
COMPARISONS = (
    ("BASIC that plots and prints", "plot", "skoolkit plot", 6),
    ("The same", "plot", "fuse plot", None),
    ("The same, with picture and sound", "plot-frames", "skoolkit plot", 4),
    ("The same", "plot-frames", "fuse plot", None),
    ("The same", "plot-frames", "zx plot", None),
    ("Floating-point BASIC", "basic", "skoolkit basic", None),
    ("Exolon in play, with picture and sound", "game", "skoolkit plot", 2.5),
    ("Eye Ache on a 128K, with picture and sound", "demo", "skoolkit plot", 2),
    ("`paging`", "paging", "skoolkit plot", 1),
    ("Code in contended RAM", "contended", "skoolkit contended", None),
    ("The same", "contended", "fuse contended", None),
    ("The same, with picture and sound", "contended-frames", "skoolkit contended", None),
    ("The same", "contended-frames", "fuse contended", None),
    ("Waiting in PAUSE", "pause", "skoolkit plot", 10),
    ("ZX80 showing a picture", "zx80", "skoolkit plot", 1),
    ("Bare CPU on zexall", "zexall", "z80 zexall", 2),
    ("A Next with every layer, picture and sound", "next", "zesarux next", 1),
)


def game():
    zx = zxemu.open(media_folder() / "corpus/Ula Plus/EXOLON.pzx", "48k")
    zx.run(seconds=20)
    for key in "SPACE", "1":
        zx.press(key, frames=25)
        zx.run(seconds=5)
    zx.key_down("p", "m")  # walking and firing
    return zx


def demo():
    zx = zxemu.open(media_folder() / "corpus/pentagon/eyeache.tap", "128k")
    zx.run(seconds=30)
    return zx


OTHER_WORKLOADS = (
    Workload("game", "", game, 3000, None, True),
    Workload("demo", "", demo, 3000, None, True),
    Workload("contended-frames", "", workloads.contended_code, 3000, None, True),
)


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def skoolkit_trial(start, stop_address):
    """It runs to an address, where we check that zxemu has the same time and memory."""
    ours = start.fork()
    ours.run_until(pc=stop_address, timeout=600)
    tstates = ours.tstates - start.tstates

    def trial():
        peer = CCMIOSimulator(bytearray(start.memory))
        for name, index in PAIRS.items():
            peer.registers[index], peer.registers[index + 1] = divmod(getattr(start.cpu, name), 256)
        for name, index in SINGLES.items():
            peer.registers[index] = int(getattr(start.cpu, name))
        peer.registers[CLOCK] = start.frame_tstates
        seconds = timed(lambda: peer.run(start.cpu.pc, stop_address, True))
        assert peer.registers[CLOCK] - start.frame_tstates == tstates
        assert bytes(peer.memory[:0xFF00]) == ours.memory[:0xFF00]
        return tstates / seconds

    return trial


def zx_trial(start):
    def trial():
        peer = kosarev_zx.Spectrum(headless=True)
        with tempfile.TemporaryDirectory() as folder:
            start.save(Path(folder, "start.z80"))
            peer._load_file(str(Path(folder, "start.z80")))
        seconds = timed(lambda: peer.run(duration=ZX_FRAMES / 50))
        frames_variable = slice(0x5C78, 0x5C7A)
        counted = peer.read16(0x5C78) - int.from_bytes(start.memory[frames_variable], "little")
        assert abs(counted - peer.frame_count) <= 1
        return peer.frame_count * FRAME_TSTATES / seconds

    return trial


def contended_listing():
    """The contended code as a subroutine, with lines 1 to 3 to poke it in and line 10 to call."""
    entry = b"\xf3\xdd\x21" + workloads.CONTENDED_TURNS.to_bytes(2, "little")  # DI; LD IX,turns
    origin = workloads.CONTENDED_ORIGIN - len(entry)
    code = bytearray(entry + workloads.CONTENDED_CODE)
    end = workloads.CONTENDED_END - origin
    code[end : end + 2] = b"\xfb\xc9"  # EI; RET
    return (
        f"1 CLEAR {origin - 1}\n"
        f"2 FOR a={origin} TO {origin + len(code) - 1}: READ b: POKE a,b: NEXT a\n"
        f"3 DATA {','.join(map(str, code))}\n"
        f"10 RANDOMIZE USR {origin}"
    )


def fuse_trial(listing):
    """Fuse has no API, so line 10 gets an LPRINT before and after, and we watch the printer."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    lines = [*listing.splitlines(), '5 LPRINT "a"', '20 LPRINT "b"']
    lines.sort(key=lambda line: int(line.split()[0]))
    (folder / "loop.bas").write_text("\n".join(["#autostart 1", *lines, ""]))
    build = [sys.executable, "-m", "zxemu", "build", "loop.bas", "-o", "loop.tap"]
    subprocess.run(build, cwd=folder, check=True, capture_output=True)
    ours = zxemu.open(folder / "loop.tap", "48k", printer=True)
    ours.run_until(lambda: "a" in ours.printer.text(), timeout=600)
    began = ours.tstates
    ours.run_until(lambda: "b" in ours.printer.text(), timeout=600)
    (folder / "48.rom").write_bytes(ours.memory[:0x4000])
    os.mkfifo(folder / "paper")
    paper = os.open(folder / "paper", os.O_RDWR)

    def wait_for(letter):
        while select.select([paper], [], [], 30)[0]:
            if letter in os.read(paper, 100):
                return
        raise TimeoutError("Fuse printed nothing.")

    def trial():
        environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "HOME": str(folder)}
        command = [FUSE, *FUSE_OPTIONS.split(), "loop.tap"]
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as fuse:
            try:
                wait_for(b"a")
                return (ours.tstates - began) / timed(lambda: wait_for(b"b"))
            finally:
                fuse.kill()

    return trial


def own_trial(workload):
    start = warmed_up(workload)

    def trial():
        machine = copy.copy(start)
        seconds = run_once(workload, machine)
        return (machine.tstates - start.tstates) / seconds

    return trial


def zexall_trials():
    """The exerciser's code with a RET in place of the ROM's printing, for the same T-states."""
    tape = read(media_folder() / "conformance/zex/zexall.tap").content
    code = tape.blocks[-1].data[1:-1]
    memory = (b"\xc9" * 0x8000 + code).ljust(0x10000, b"\0")
    results = []

    def ours():
        cpu = zxemu.Z80()
        cpu.memory[:], cpu.pc = memory, 0x8000
        seconds = timed(lambda: cpu.run(tstates=ZEXALL_TSTATES))
        results.append((cpu.pc, cpu.hl, cpu.de))
        return ZEXALL_TSTATES / seconds

    def theirs():
        cpu = z80.Z80Machine()
        cpu.set_memory_block(0, memory)
        cpu.pc, cpu.sp, cpu.ticks_to_stop = 0x8000, 0xFFFF, ZEXALL_TSTATES
        seconds = timed(lambda: deque(iter(lambda: (cpu.run(), cpu.ticks_to_stop)[1], 0), 0))
        assert (cpu.pc, cpu.hl, cpu.de) == results[-1]
        return ZEXALL_TSTATES / seconds

    return {"zexall": ours, "z80 zexall": theirs}


def all_trials():
    trials = {
        "skoolkit plot": skoolkit_trial(workloads.plot_loop(), REPORT_ADDRESS),
        "skoolkit basic": skoolkit_trial(workloads.basic_loop(), REPORT_ADDRESS),
        "skoolkit contended": skoolkit_trial(workloads.contended_code(), workloads.CONTENDED_END),
        "zx plot": zx_trial(workloads.plot_loop()),
    }
    if FUSE:
        trials["fuse plot"] = fuse_trial(workloads.PLOT_LOOP)
        trials["fuse contended"] = fuse_trial(contended_listing())
    if ZESARUX:
        trials["zesarux next"] = zesarux_trial()
    wanted = {ours for _, ours, _, _ in COMPARISONS}
    for workload in (*WORKLOADS, *OTHER_WORKLOADS):
        try:
            if workload.name in wanted:
                trials[workload.name] = own_trial(workload)
        except (zxemu.MissingRom, zxemu.FormatError) as error:
            print(f"Skipping {workload.name}: {error}")
    try:
        trials |= zexall_trials()
    except zxemu.FormatError as error:
        print(f"Skipping zexall: {error}")
    return trials


def draw_chart(rates_hz, file):
    import matplotlib.pyplot as plt

    bars = {
        "zxemu, no picture": "plot",
        "zxemu, picture and sound": "plot-frames",
        "SkoolKit 10.1 (C), no picture": "skoolkit plot",
        "Fuse 1.6 (C), picture": "fuse plot",
        "zx 0.13.15 (C++), picture": "zx plot",
    }
    speeds = [statistics.median(rates_hz[name]) / 3_500_000 for name in bars.values()]
    figure, axes = plt.subplots(figsize=(7.5, 2.2), layout="constrained")
    drawn = axes.barh(list(bars), speeds, color=["#1565c0"] * 2 + ["#9e9e9e"] * 3)
    axes.bar_label(drawn, [f" {speed:.0f}×" for speed in speeds])
    axes.invert_yaxis()
    axes.set_xlabel("Times real time: BASIC that plots and prints, on a contended 48K")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110)


@click.command(help=__doc__)
@click.option("--rounds", default=7)
@click.option("--chart", type=click.Path(), help="Draw the README's chart in this file.")
def main(rounds, chart):
    trials = all_trials()
    rates_hz = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            rates_hz[name].append(trial())
    print(describe_host(), describe_versions())
    print(
        "| Work | zxemu, MHz | Peer | Peer, MHz | Ratio (range) | Goal |\n|---|---|---|---|---|---|"
    )
    for title, ours, theirs, goal in COMPARISONS:
        if ours in rates_hz and theirs in rates_hz:
            ratios = [a / b for a, b in zip(rates_hz[ours], rates_hz[theirs], strict=True)]
            mhz, peer_mhz = (statistics.median(rates_hz[name]) / 1e6 for name in (ours, theirs))
            ratio = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            print(f"| {title} | {mhz:,.0f} | {theirs} | {peer_mhz:,.0f} | {ratio} | {goal or ''} |")
    if chart:
        draw_chart(rates_hz, chart)


if __name__ == "__main__":
    main()
