"""Files made by hand from the specifications, and ways to listen to a tape."""

import io
import random
import struct
import warnings
import zipfile
from contextlib import contextmanager

import numpy as np

from zxemu.errors import ZxWarning
from zxemu.formats.reading import parse
from zxemu.formats.replay.contents import InputFrame, Replay, SnapshotFile, Stretch
from zxemu.formats.snapshot.contents import Cartridge, Chunk, Registers, Snapshot
from zxemu.formats.tape.cassette import Position
from zxemu.formats.tape.contents import Tape, rom_blocks
from zxemu.formats.tape.playing.playback import next_pulses
from zxemu.formats.writing import encode

SPECTRUMS = ("16k", "48k", "128k", "plus2", "plus2a", "plus3", "tc2048", "ts2068")
BASIC = b'\x00\x0a\x06\x00\xf5"hi"\x0d'  # 10 PRINT "hi"


def block(flag, payload):
    parity = flag
    for byte in payload:
        parity ^= byte
    return bytes([flag, *payload, parity])


def tap(*blocks):
    return b"".join(struct.pack("<H", len(data)) + data for data in blocks)


def saved(kind, name, payload, parameter1, parameter2):
    header = struct.pack("<B10sHHH", kind, name.ljust(10), len(payload), parameter1, parameter2)
    return [block(0, header), block(0xFF, payload)]


def program_tap(program=BASIC, name=b"hello"):
    return tap(*saved(0, name, program, 10, len(program)))


def tzx(*blocks):
    return b"ZXTape!\x1a\x01\x14" + b"".join(blocks)


def standard(data, pause_ms=1000):
    return struct.pack("<BHH", 0x10, pause_ms, len(data)) + data


def turbo(data, pause_ms=0, last_bits=8, pilot=(1000, 5)):
    head = struct.pack("<B6HBH", 0x11, pilot[0], 300, 400, 500, 600, pilot[1], last_bits, pause_ms)
    return head + len(data).to_bytes(3, "little") + data


def tone(tstates, count=1):
    return struct.pack("<BHH", 0x12, tstates, count)


def pause(ms):
    return struct.pack("<BH", 0x20, ms)


def jump(offset):
    return struct.pack("<Bh", 0x23, offset)


def loop(count, *body):
    return struct.pack("<BH", 0x24, count) + b"".join(body) + b"\x25"


def sized(tag, body):
    return tag + struct.pack("<I", len(body)) + body


def pzx(*chunks):
    return sized(b"PZXT", b"\1\0") + b"".join(chunks)


def words(*values):
    return struct.pack(f"<{len(values)}H", *values)


def generalized():
    """A pilot of two symbols, then four symbols of two bits, one for each way to start."""
    head = struct.pack("<HIBBIBB", 0, 2, 2, 2, 5, 2, 4)
    pilot = b"\0" + words(100, 0) + b"\0" + words(10, 20) + b"\0\3\0" + b"\1\1\0"
    symbols = b"".join(bytes([start]) + words(50 + start, 0) for start in range(4))
    return sized(b"\x19", head + pilot + symbols + bytes([0b00_01_11_11, 0b10_000000]))


def every_tzx_block():
    return tzx(
        b"\x32" + words(6) + b"\1\0\3Zed",
        b"\x33\1\0\3\1",
        b"\x21\3one",
        *map(standard, saved(0, b"hello", BASIC, 10, len(BASIC))),
        b"\x22",
        turbo(b"\xa5\xc0", 20, 2),
        loop(2, tone(700, 3), b"\x13\2" + words(300, 400)),
        b"\x14" + words(500, 900) + b"\x08\0\0\1\0\0\x81",
        b"\x15" + words(79, 5) + b"\x04\2\0\0\xf0\xa0",
        sized(b"\x18", words(3) + b"\x44\xac\0\1" + struct.pack("<I", 3) + b"\5\6\7"),
        sized(b"\x2b", b"\1"),
        generalized(),
        b"\x26" + words(1, 2),
        jump(3),
        tone(900, 2),
        b"\x27",
        b"\x30\4text",
        b"\x31\1\2hi",
        b"\x35" + b"POKEs".ljust(16) + bytes(4),
        b"\x5aXTape!\x1a\1\x14",
        pause(5),
        sized(b"\x2a", b""),
        pause(0),
    )


def zx80_image(program=b"\x00\x0a\xfe\x2d\x2e\x76"):  # 10 REM HI
    variables = 0x4028 + len(program)
    pointers = words(variables, variables + 1, variables + 3, variables + 4, variables + 5)
    return (
        (b"\xff\x84\xfe\xff" + bytes(4) + pointers + b"\2").ljust(0x28, b"\0") + program + b"\x80"
    )


def zx81_image(program=b"\x00\x0a\x04\x00\xea\x2d\x2e\x76"):  # 10 REM HI
    display = 0x407D + len(program)
    variables = display + 25
    system = b"\0" + words(0, display, display + 1, variables, 0, variables + 1)
    system = system.ljust(0x20, b"\0") + words(display)
    return system.ljust(0x74, b"\0") + program + b"\x76" * 25 + b"\x80"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def bank(number):
    """16K with noise, runs, and the ED bytes that .z80's packing must step round."""
    noise = random.Random(number).randbytes(200)
    tricky = b"\xed\0\0\0\0\0\0\xed\xed\1\xed\xed\xed" + b"\xed" * 300 + b"\0\xed\xed\0"
    return (noise + tricky).ljust(0x3FFF, bytes([number])) + b"\xed"


def snapshot(model, exact=False):
    """Every field has its own value. `exact` adds what only .szx and .zxstate keep."""
    words = (0x0102, 0x0304, 0x0506, 0x0708, 0x090A, 0x0B0C, 0x0D0E, 0x0F10, 0x1112, 0x1314)
    cpu = Registers(*words, sp=0x7000, pc=0x6789, i=0x3F, r=0xC5, iff1=True, iff2=True, im=2)
    state = Snapshot(model, cpu, frame_tstates=20_000, port_fe=5)
    paged = model in ("128k", "plus2", "plus2a", "plus3")
    numbers = range(8) if paged else {"16k": [5], "zx80": [0], "zx81": [0]}.get(model, [5, 2, 0])
    state.banks = {number: bank(number) for number in numbers}
    state.port_7ffd = 0x13 if paged else 0
    state.port_1ffd = 4 if model in ("plus2a", "plus3") else 0
    if paged or model == "ts2068":
        state.ay_selected, state.ay_registers = 7, bytes(range(16))
    if model in ("tc2048", "ts2068"):
        state.port_f4, state.port_ff = 0x30, 0x06
    if exact:
        cpu.wz, cpu.q, cpu.halted, cpu.iff2 = 0x1516, 0x02, True, False
        state.port_fe, state.late_timing, state.issue2 = 0x1D, True, True
        state.sections = {"any": {"version": 3, "a": [1, 2.5, "é"], "b": {"c": None}}}
        if model == "ts2068":
            rom, ram = Chunk(bank(8)[:0x2000], False), Chunk(bank(9)[:0x2000], True)
            state.cartridge = Cartridge({4: rom, 5: ram}, {1: ram}, {0: rom})
    return state


@contextmanager
def quietly():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ZxWarning)
        yield


def opened(data, name="file"):
    return parse(data, name).content


def converted(content, suffix, **options):
    return opened(encode(content, f"x.{suffix}", **options))


def rom_data(tape):
    return [found.data for found in rom_blocks(tape)]


def windows(tape, **options):
    tape, position = tape if isinstance(tape, Tape) else opened(tape), Position()
    while pulses := next_pulses(tape, position, **options):
        yield pulses
        position = pulses.after


def heard(tape, **options):
    """(T-states, level) for each pulse."""
    pairs = (
        zip(w.durations.tolist(), w.levels.tolist(), strict=True) for w in windows(tape, **options)
    )
    return [pulse for window in pairs for pulse in window]


def lengths(tape, **options):
    return [tstates for tstates, _ in heard(tape, **options)]


def waveform(tape, **options):
    """Like `heard`, with neighbours of one level joined."""
    joined = []
    for tstates, level in heard(tape, **options):
        if joined and joined[-1][1] == level:
            tstates += joined.pop()[0]
        joined.append((tstates, level))
    return joined


def wav(samples, rate_hz, coding="<i2"):
    """Samples from -1 to 1, a column for each channel."""
    samples = np.asarray(samples).reshape(len(samples), -1)
    if coding == "u1":
        data = np.round(samples * 127 + 128).astype("u1").tobytes()
    elif coding == "24":
        whole = (samples * 0x7FFFFF).astype("<i4", order="C")
        data = whole.view("u1").reshape(-1, 4)[:, :3].tobytes()
    else:
        scale = 1 if "f" in coding else np.iinfo(coding).max
        data = (samples * scale).astype(coding).tobytes()
    frame_bytes, channels = len(data) // len(samples), samples.shape[1]
    fields = (channels, rate_hz, rate_hz * frame_bytes, frame_bytes, 8 * frame_bytes // channels)
    layout = struct.pack("<HHIIHH", 3 if "f" in coding else 1, *fields)
    chunks = sized(b"fmt ", layout) + sized(b"LIST", b"odd") + b"\0" + sized(b"data", data)
    return sized(b"RIFF", b"WAVE" + chunks)


def sound_of(tape, rate_hz, speed=1.0):
    """The tape as a square wave from -1 to 1."""
    tstates, levels = np.array(heard(tape)).T
    ends = np.round(np.cumsum(tstates) * rate_hz / 3.5e6 / speed).astype(int)
    return np.repeat(levels * 2.0 - 1, np.diff(ends, prepend=0))


def replay():
    start = SnapshotFile("z80", encode(snapshot("48k"), "x.z80"))
    frames = (InputFrame(900, b"\xbf\xff"), InputFrame(901, b"\xbf\xff"), InputFrame(5, b""))
    return Replay("48k", "zxemu", (Stretch(start, 0, frames), Stretch(None, 8, frames)))
