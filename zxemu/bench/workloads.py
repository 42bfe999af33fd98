"""What is timed. Each workload has a start, a length, and the hash of the state that it must reach.

The hashes pin what this emulator does, so that a change which alters a result cannot pass as a
gain in speed. benchmarks/peers.py checks the same work against other emulators.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

import zxemu
from zxemu import Z80, Machine
from zxemu.bench.next_scene import every_layer
from zxemu.board.devices.deck import Deck
from zxemu.board.registers import REGISTER_NAMES
from zxemu.formats.tape.contents import Kind, Tape, spectrum_file
from zxemu.machine.machine import board_of

BASIC_LOOP = "10 FOR i=1 TO 500: LET x=SIN i*SQR i+LN i: NEXT i"
PLOT_LOOP = (
    "10 FOR y=0 TO 159 STEP 8: FOR x=0 TO 255: "
    "PLOT x,y+x/32: PRINT AT 0,0;x;TAB 4;y: NEXT x: NEXT y"
)
FRAME_TSTATES = 69_888

CONTENDED_ORIGIN, CONTENDED_END = 0x6000, 0x601E
CONTENDED_TURNS = 6000  # counted in IX
CONTENDED_CODE = bytes.fromhex(
    "210040 110050 0600"  # start: LD HL,4000; LD DE,5000; LD B,0
    "1A 86 07 A8 77 23 1C"  # byte: LD A,(DE); ADD A,(HL); RLCA; XOR B; LD (HL),A; INC HL; INC E
    "C5 CD2060 C1 10F2"  # PUSH BC; CALL mix; POP BC; DJNZ byte
    "DD2B DD7C DDB5 20E2"  # DEC IX; LD A,IXH; OR IXL; JR NZ,start
    "18FE"  # end: JR end
    "81 12 C9"  # mix: ADD A,C; LD (DE),A; RET
)
_PAGING_CODE = bytes.fromhex(
    "01FD7F 7B E607 ED79"  # start: page in bank E AND 7
    "2100C0 0600 7E 83 77 2C 10FA"  # add E to its first 256 bytes
    "01FDFF 7B E607 FE07 2806 ED79 06BF ED59"  # write E to a tone or noise period
    "1C 18DA"  # INC E; JR start
)
_AY_SETUP = "OUT 65533,7: OUT 49149,48: FOR r=8 TO 10: OUT 65533,r: OUT 49149,12: NEXT r"


@dataclass(frozen=True)
class Workload:
    name: str
    description: str
    start: Callable[[], Machine | Z80]
    frames: int
    state_hash: str | None
    takes_frames: bool = False  # the picture and sound of every frame are made


def _running(model: str, *lines: str) -> Machine:
    zx = Machine(model)
    zx.basic.wait_for_prompt()
    zx.basic.enter("\n".join(lines))
    zx.run(frames=50)
    return zx


def basic_loop() -> Machine:
    return _running("48k", BASIC_LOOP, "RUN")


def plot_loop() -> Machine:
    return _running("48k", PLOT_LOOP, "RUN")


def _machine_code(zx: Machine, origin: int, code: bytes) -> Machine:
    zx.memory[origin : origin + len(code)] = code
    zx.cpu.pc, zx.cpu.sp, zx.cpu.iff1, zx.cpu.halted = origin, 0x7000, False, False
    return zx


def contended_code() -> Machine:
    zx = _machine_code(_running("48k"), CONTENDED_ORIGIN, CONTENDED_CODE)
    zx.cpu.ix = CONTENDED_TURNS
    return zx


def _paging_with_ay() -> Machine:
    """The code lies clear of the 256 bytes that it changes in its own bank."""
    return _machine_code(_running("128k", _AY_SETUP), 0x8100, _PAGING_CODE)


def _multicolour() -> Machine:
    zx = zxemu.open("demo", "48k")
    zx.run(seconds=5)
    return zx


def _tape_by_pulses() -> Machine:
    zx = _running("48k", 'LOAD ""CODE')
    zx.fast_load = False
    data = random.Random(0).randbytes(6912)
    board_of(zx).device(Deck).insert(Tape(spectrum_file(Kind.CODE, "picture", data, 0x4000)), None)
    return zx


def _full_screen(model: str) -> Machine:
    """The ROM's display loop, with 22 lines of text to show."""
    zx = _running(model, "10 FOR I=1 TO 88", '20 PRINT "SINCLAIR";', "30 NEXT I")
    zx.basic.execute("RUN")
    return zx


def _bare_cpu() -> Z80:
    zx, cpu = basic_loop(), Z80()
    cpu.memory[:] = zx.memory[:]
    for name in REGISTER_NAMES:
        setattr(cpu, name, getattr(zx.cpu, name))
    return cpu


WORKLOADS = (
    Workload(
        "plot", "48K: a BASIC loop that plots and prints", plot_loop, 3000, "9fc914133bccf496"
    ),
    Workload(
        "plot-frames", "The same, with picture and sound", plot_loop, 3000, "9fc914133bccf496", True
    ),
    Workload("basic", "48K: a floating-point BASIC loop", basic_loop, 3000, "970c1b827ee6837e"),
    Workload(
        "basic-frames",
        "The same, with picture and sound",
        basic_loop,
        3000,
        "970c1b827ee6837e",
        True,
    ),
    Workload(
        "idle", "48K: waiting at the prompt", lambda: _running("48k"), 3000, "41f0d2c6c601893f"
    ),
    Workload(
        "pause",
        "48K: waiting in PAUSE 0",
        lambda: _running("48k", "PAUSE 0"),
        50_000,
        "ffdbc45b845f50a0",
    ),
    Workload(
        "contended", "48K: machine code in contended RAM", contended_code, 3000, "b2d875e1281c6bc2"
    ),
    Workload(
        "multicolour",
        "48K: the demo, with picture and sound",
        _multicolour,
        2000,
        "440d22b5eac4f4bc",
        True,
    ),
    Workload(
        "paging",
        "128K: paging and AY, with picture and sound",
        _paging_with_ay,
        2000,
        "6078d0a5d63a5074",
        True,
    ),
    Workload("tape", "48K: a screen loaded by pulses", _tape_by_pulses, 2400, "03c61fd468cc3c94"),
    Workload(
        "zx80", "ZX80: a screenful of text", lambda: _full_screen("zx80"), 2000, "f5295fa9db1313e2"
    ),
    Workload(
        "zx81",
        "ZX81: a screenful of text, in SLOW",
        lambda: _full_screen("zx81"),
        2000,
        "4908ef60750d65c2",
    ),
    Workload(
        "next",
        "Next: 28 MHz and every layer, with picture and sound",
        every_layer,
        250,
        "32dcbcae69575a45",
        True,
    ),
    Workload("cpu", "The bare Z80, on the BASIC loop", _bare_cpu, 3000, "eaeb29f3a910b7fc"),
)
