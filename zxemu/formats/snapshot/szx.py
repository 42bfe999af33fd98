"""The zx-state (.szx) snapshot format, version 1.5.

What the format has no place for goes in the creator's own data, which other programs ignore.
"""

import json
import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial

from zxemu.formats.binary import Cursor, counted, inflate
from zxemu.formats.faults import damaged, fault
from zxemu.formats.snapshot import szx_beta
from zxemu.formats.snapshot.contents import BANK_BYTES, CHUNK_BYTES, Chunk, Registers, Snapshot
from zxemu.formats.snapshot.memory import (
    check_banks,
    frame_tstates_of,
    machine_number,
    ram_byte_at,
    stand_in,
)
from zxemu.formats.snapshot.resuming import HALT
from zxemu.formats.snapshot.szx_devices import (
    NO_JOYSTICK,
    device_chunks,
    read_ay,
    read_devices,
    read_ulaplus,
)
from zxemu.formats.snapshot.zxstate import read_supplement, supplement_of
from zxemu.models import MODELS, Paging

_MACHINES = {
    0: "16k", 1: "48k", 2: "128k", 3: "plus2", 4: "plus2a", 5: "plus3", 7: "pentagon",
    8: "tc2048", 12: "ts2068",
}  # fmt: skip
_STAND_INS = {
    6: ("+3e", "plus3"),
    9: ("Timex TC2068", "ts2068"),
    15: ("60 Hz Spectrum", "48k"),
    16: ("128Ke", "plus2a"),
}
_CREATOR = b"zxemu".ljust(32, b"\0")
_CREATOR_BYTES = 36
_CPU = "12H5BIBBH"
_LATE_TIMING = 1
_AFTER_EI, _HALTED, _FLAGS_SET = 1, 2, 4
_COMPRESSED, _WRITABLE, _IN_DOCK = 1, 2, 4
_MAX_CHUNKS = 2000
_SWAPS_A_AND_F = re.compile(rb"libspectrum: 0\.([0-4]\.|5\.0)")


def read_szx(data: bytes) -> Snapshot:
    cursor = Cursor(data, "its header")
    major, minor, machine, flags = cursor.fields("4x4B")
    if major > 1:
        raise fault(f"is zx-state version {major}, and zxemu knows only version 1.")
    model = stand_in(*_STAND_INS[machine]) if machine in _STAND_INS else _MACHINES.get(machine)
    if model is None:
        raise fault(f"is for a machine that zxemu does not emulate (.szx machine {machine}).")
    snapshot = Snapshot(model, late_timing=bool(flags & _LATE_TIMING))
    chunks = {}
    for _ in range(_MAX_CHUNKS):
        if cursor.at_padding:
            break
        cursor.what = "a block"
        tag, body = cursor.take(4), cursor.counted(4)
        chunks[tag] = body
        cursor.inside(body, partial(_read_hardware, tag, snapshot))
    if b"Z80R" not in chunks:
        raise damaged("it has no registers")
    check_banks(snapshot)
    creator = chunks.get(b"CRTR", b"")
    cursor.inside(chunks[b"Z80R"], lambda body: _read_cpu(body, minor, creator, snapshot))
    read_devices(chunks, snapshot)
    if saved := snapshot.ulaplus:  # its block leaves the bank, and a Timex's mode, to the others
        port_ff, shows_bank_7 = saved.port_ff or snapshot.port_ff & 0x3F, snapshot.port_7ffd & 8 > 0
        snapshot.ulaplus = saved._replace(port_ff=port_ff, shows_bank_7=shows_bank_7)
    if creator.startswith(_CREATOR):
        read_supplement(inflate(creator[_CREATOR_BYTES:], "zxemu's own data"), snapshot)
    return snapshot


def _read_cpu(body: Cursor, minor: int, creator: bytes, snapshot: Snapshot) -> None:
    *words, i, r, iff1, iff2, im, tstates, _, flags, wz = body.fields(_CPU)
    snapshot.registers = cpu = Registers(*words)
    if _SWAPS_A_AND_F.search(creator):
        cpu.af, cpu.af_ = (pair >> 8 | (pair & 0xFF) << 8 for pair in (cpu.af, cpu.af_))
    cpu.i, cpu.r, cpu.iff1, cpu.iff2, cpu.im = i, r, bool(iff1), bool(iff2), min(im, 2)
    cpu.wz = wz if minor >= 4 else 0
    cpu.q = cpu.af & 0xFF if flags & _FLAGS_SET else 0
    cpu.after_ei, cpu.halted = bool(flags & _AFTER_EI), bool(flags & _HALTED)
    if cpu.halted and (creator.startswith(_CREATOR) or _may_be_on_halt(snapshot)):
        cpu.pc = (cpu.pc + 1) & 0xFFFF
    snapshot.frame_tstates = tstates % frame_tstates_of(snapshot.model)


def _may_be_on_halt(snapshot: Snapshot) -> bool:
    """Fuse saves a halted PC on the HALT; some others save it after."""
    return ram_byte_at(snapshot, snapshot.registers.pc) in (HALT, None)


def _read_hardware(tag: bytes, snapshot: Snapshot, body: Cursor) -> None:
    model = MODELS[snapshot.model]
    match tag:
        case b"SPCR":
            border, port_7ffd, port_1ffd, port_fe = body.take(4)
            snapshot.port_fe = port_fe & 0xF8 | border & 7
            snapshot.port_7ffd = port_7ffd if model.ram_k == 128 else 0
            snapshot.port_1ffd = port_1ffd if model.paging == Paging.AMSTRAD else 0
        case b"AY\0\0":
            read_ay(body, snapshot)
        case b"PLTT":
            read_ulaplus(body, snapshot)
        case b"B128":
            szx_beta.read_interface(body, snapshot)
        case b"BDSK":
            szx_beta.read_disk(body, snapshot)
        case b"KEYB":
            snapshot.issue2 = bool(body.number(1) & 1)
        case b"SCLD" if model.paging == Paging.TIMEX:
            snapshot.port_f4, snapshot.port_ff = body.take(2)
        case b"RAMP":
            _, bank, memory = _read_page(body, BANK_BYTES)
            if bank in model.banks:
                snapshot.banks[bank] = memory
        case b"DOCK" if model.paging == Paging.TIMEX:
            flags, number, memory = _read_page(body, CHUNK_BYTES)
            chunks = snapshot.cartridge.dock if flags & _IN_DOCK else snapshot.cartridge.exrom
            chunks[number & 7] = Chunk(memory, bool(flags & _WRITABLE))


def _read_page(body: Cursor, size_bytes: int) -> tuple[int, int, bytes]:
    flags, number = body.fields("HB")
    what = f"page {number}"
    memory = inflate(body.rest(), what, size_bytes) if flags & _COMPRESSED else body.rest()
    if len(memory) != size_bytes:
        raise damaged(f"{what} has {len(memory)} bytes instead of {size_bytes}")
    return flags, number, memory


def write_szx(snapshot: Snapshot) -> bytes:
    machine = machine_number(_MACHINES, MODELS[snapshot.model], ".szx")
    header = b"ZXST" + bytes([1, 5, machine, snapshot.late_timing])
    return header + b"".join(tag + counted(body, 4) for tag, body in _chunks(snapshot))


def _chunks(snapshot: Snapshot) -> Iterator[tuple[bytes, bytes]]:
    model, port_fe = MODELS[snapshot.model], snapshot.port_fe
    supplement = zlib.compress(json.dumps(supplement_of(snapshot)).encode())
    yield b"CRTR", _CREATOR + struct.pack("<HH", 1, 0) + supplement
    yield b"Z80R", _cpu(snapshot)
    yield b"SPCR", struct.pack("4B4x", port_fe & 7, snapshot.port_7ffd, snapshot.port_1ffd, port_fe)
    yield b"KEYB", struct.pack("<IB", snapshot.issue2, NO_JOYSTICK)
    yield from device_chunks(snapshot)
    if model.paging == Paging.TIMEX:
        yield b"SCLD", bytes([snapshot.port_f4, snapshot.port_ff])
    for bank in model.banks:
        yield b"RAMP", _page(0, bank, snapshot.banks[bank])
    for place, chunks in ((_IN_DOCK, snapshot.cartridge.dock), (0, snapshot.cartridge.exrom)):
        for number, chunk in sorted(chunks.items()):
            yield b"DOCK", _page(place | _WRITABLE * chunk.writable, number, chunk.data)


def _page(flags: int, number: int, memory: bytes) -> bytes:
    return struct.pack("<HB", flags | _COMPRESSED, number) + zlib.compress(memory)


def _cpu(snapshot: Snapshot) -> bytes:
    cpu, ula = snapshot.registers, MODELS[snapshot.model].ula
    assert ula
    flags = _AFTER_EI * cpu.after_ei | _HALTED * cpu.halted | _FLAGS_SET * bool(cpu.q)
    pc = (cpu.pc - cpu.halted) & 0xFFFF  # on the HALT, as Fuse expects
    interrupt_left = max(0, ula.interrupt_tstates - snapshot.frame_tstates)
    return struct.pack(
        "<" + _CPU, cpu.af, cpu.bc, cpu.de, cpu.hl, cpu.af_, cpu.bc_, cpu.de_, cpu.hl_, cpu.ix,
        cpu.iy, cpu.sp, pc, cpu.i, cpu.r, cpu.iff1, cpu.iff2, cpu.im,
        snapshot.frame_tstates, interrupt_left, flags, cpu.wz,
    )  # fmt: skip
