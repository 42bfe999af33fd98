"""The .z80 snapshot format, versions 1 to 3."""

import re
import struct

from zxemu.formats.binary import Cursor, word_at
from zxemu.formats.faults import damaged, fault
from zxemu.formats.snapshot.addons import AY, has_addon_ay, has_ay, is_in_tr_dos
from zxemu.formats.snapshot.contents import BANK_BYTES, Registers, Snapshot
from zxemu.formats.snapshot.losses import warn_of_losses
from zxemu.formats.snapshot.memory import (
    ABSENT_BANK,
    check_banks,
    frame_tstates_of,
    machine_number,
    split_48k,
    stand_in,
    warn_of_missing,
)
from zxemu.formats.snapshot.resuming import infer_halt, untimed_start_tstates, without_cpu_flags
from zxemu.models import MODELS, AyPorts, Paging

_HEADER = "BBHHHHBBBHHHHBBHHBBB"
_HEADER_BYTES = 30
_END_MARKER = b"\x00\xed\xed\x00"
_UNCOMPRESSED = 0xFFFF
_PAGES_48K = {8: 5, 4: 2, 5: 0}
_PAGES_128K = {bank + 3: bank for bank in range(8)}

_LATER_HARDWARE = {
    7: "plus3", 8: "plus3", 9: "pentagon", 12: "plus2", 13: "plus2a", 14: "tc2048", 128: "ts2068",
}  # fmt: skip
_HARDWARE = {
    2: {0: "48k", 3: "128k", 1: "48k", 2: "48k", 4: "128k"} | _LATER_HARDWARE,
    3: {0: "48k", 4: "128k", 1: "48k", 2: "48k", 3: "48k", 5: "128k", 6: "128k"} | _LATER_HARDWARE,
}
_STAND_INS = {15: ("Timex TC2068", "ts2068")}
_MODIFIED = {"48k": "16k", "128k": "plus2", "plus3": "plus2a"}  # by bit 7 of byte 37
_ADD_ON_AY = 0x04  # in byte 37: a Melodik, or with bit 6 a Fuller Box
_SAMRAM = 2
_WITH_INTERFACE_1 = {2: (1, 4), 3: (1, 5)}
_WITH_MGT = (3, 6)

# Bits 6 and 7 of byte 29. Writers that know no joystick leave 0, which is also the cursor
# joystick's number, so that counts only where version 3's table of keys bears it out.
_JOYSTICKS = {"kempston": 1, "sinclair": 3}
_LEFT_SINCLAIR = 2  # in version 3, whichever keys the table names
_KEY_NAMES = slice(41, 51)  # in the extra header: left, right, down, up and fire
_CURSOR_KEYS, _LEFT_SINCLAIR_KEYS = (keys.encode("utf-16-le") for keys in ("58670", "12345"))

_RUN = re.compile(rb"\xed\xed(.)(.)", re.DOTALL)
# The byte after a lone ED never starts a run.
_PACKABLE = re.compile(rb"(\xed)\1{1,254}|\xed.|(.)\2{4,254}", re.DOTALL)


def is_z80(data: bytes) -> bool:
    if len(data) < 64 or data[29] & 3 == 3:
        return False
    if word_at(data, 6):
        packed = data[12] != 0xFF and data[12] & 0x20
        return data.endswith(_END_MARKER) if packed else len(data) == _HEADER_BYTES + 0xC000
    return word_at(data, 30) in (23, 54, 55)


def read_z80(data: bytes) -> Snapshot:
    cursor = Cursor(data, "its header")
    a, f, bc, hl, pc, sp, i, r, flags, de, *rest = cursor.fields(_HEADER)
    bc_, de_, hl_, a_, f_, iy, ix, iff1, iff2, modes = rest
    flags = 1 if flags == 0xFF else flags
    registers = Registers(
        a << 8 | f, bc, de, hl, a_ << 8 | f_, bc_, de_, hl_, ix, iy, sp, pc, i,
        r & 0x7F | (flags & 1) << 7, iff1=bool(iff1), iff2=bool(iff2), im=min(modes & 3, 2),
    )  # fmt: skip
    snapshot = Snapshot("48k", registers, port_fe=flags >> 1 & 7, issue2=bool(modes & 4))
    extra = b"" if pc else cursor.counted(2)
    snapshot.joystick = _joystick(modes >> 6, extra[_KEY_NAMES])
    if pc:
        memory = cursor.rest()
        if flags & 0x20:
            memory = _expand(memory.removesuffix(_END_MARKER), 0xC000)
        if len(memory) < 0xC000:
            raise damaged(f"it has {len(memory)} of its 49152 bytes of memory")
        snapshot.banks = split_48k(memory)
        snapshot.frame_tstates = untimed_start_tstates(snapshot.model)
    else:
        _read_extra_header(extra, snapshot)
        _read_pages(Cursor(data, "a page of memory", cursor.offset), snapshot)
    infer_halt(snapshot)
    return snapshot


def _joystick(number: int, key_names: bytes) -> str | None:
    if number == _LEFT_SINCLAIR:
        return "sinclair" if key_names in (b"", _LEFT_SINCLAIR_KEYS) else None
    if not number:
        return "cursor" if key_names == _CURSOR_KEYS else None
    return next(kind for kind, known in _JOYSTICKS.items() if known == number)


def _read_extra_header(extra: bytes, snapshot: Snapshot) -> None:
    if len(extra) not in (23, 54, 55):
        raise fault(f"is not a .z80 snapshot: no version has {len(extra)} more header bytes.")
    pc, hardware, paging, video, flags, selected, ay = struct.unpack_from("<HBBBBB16s", extra)
    version = 2 if len(extra) == 23 else 3
    name = _HARDWARE[version].get(hardware)
    if hardware in _STAND_INS:
        name = stand_in(*_STAND_INS[hardware])
    if name is None:
        raise fault(f"is for a machine that zxemu does not emulate (.z80 hardware {hardware}).")
    model = MODELS[_MODIFIED.get(name, name) if flags & 0x80 else name]
    snapshot.model, snapshot.registers.pc = model.name, pc
    if model.paging == Paging.TIMEX:
        snapshot.port_f4, snapshot.port_ff = paging, video
    if model.ram_k == 128:
        snapshot.port_7ffd = paging
    if model.paging == Paging.AMSTRAD:
        # Without the port, assume that both bits of the ROM number are alike: editor or 48 BASIC.
        snapshot.port_1ffd = extra[54] if len(extra) == 55 else (paging & 0x10) >> 2
    if model.ay == AyPorts.NONE and flags & _ADD_ON_AY:
        snapshot.addons += (AY,)
    if has_ay(snapshot):
        snapshot.ay_selected, snapshot.ay_registers = selected, ay
    if version == 3:
        quarter = frame_tstates_of(model.name) // 4
        tstates = ((extra[25] + 1) % 4 + 1) * quarter - word_at(extra, 23) - 1
        snapshot.frame_tstates = tstates if 0 <= tstates < 4 * quarter else 0
    else:
        snapshot.frame_tstates = untimed_start_tstates(model.name)
    missing = {
        "the Interface 1 ROM paged in": hardware in _WITH_INTERFACE_1[version] and video == 0xFF,
        "the DISCiPLE or +D ROM paged in": version == 3 and hardware in _WITH_MGT and extra[27],
        "the Multiface ROM paged in": version == 3 and extra[28] == 0xFF,
        "a SamRam": hardware == _SAMRAM,
    }
    for what in filter(missing.get, missing):
        warn_of_missing(what)


def _pages_of(model: str) -> dict[int, int]:
    return _PAGES_128K if MODELS[model].ram_k == 128 else _PAGES_48K


def _read_pages(cursor: Cursor, snapshot: Snapshot) -> None:
    fitted = MODELS[snapshot.model].banks
    pages = {page: bank for page, bank in _pages_of(snapshot.model).items() if bank in fitted}
    for _ in range(256):
        if cursor.remaining < 3 or len(snapshot.banks) == len(pages):
            break
        length, page = cursor.fields("HB")
        stored = cursor.take(BANK_BYTES if length == _UNCOMPRESSED else length)
        if page in pages:
            memory = stored if length == _UNCOMPRESSED else _expand(stored, BANK_BYTES)
            if len(memory) < BANK_BYTES:
                raise damaged(f"page {page} has {len(memory)} of its {BANK_BYTES} bytes")
            snapshot.banks[pages[page]] = memory
    check_banks(snapshot)


def _expand(packed: bytes, size_bytes: int) -> bytes:
    memory, offset = bytearray(), 0
    for run in _RUN.finditer(packed):
        memory += packed[offset : run.start()] + run[2] * run[1][0]
        offset = run.end()
        if len(memory) >= size_bytes:
            break
    return bytes(memory + packed[offset : offset + size_bytes])[:size_bytes]


def _compress(memory: bytes) -> bytes:
    def pack(run: re.Match[bytes]) -> bytes:
        return b"\xed\xed" + bytes([len(run[0]), run[0][0]]) if run.lastindex else run[0]

    return _PACKABLE.sub(pack, memory)


def write_z80(snapshot: Snapshot, version: int = 3) -> bytes:
    data = _encode(without_cpu_flags(snapshot, keeps_time=version == 3), version)
    losses = {
        "port 1FFD": version < 3 and MODELS[snapshot.model].paging == Paging.AMSTRAD,
        "the TR-DOS ROM paged in": is_in_tr_dos(snapshot),
    }
    warn_of_losses(snapshot, ".z80", losses, kept_addons=[AY] if version > 1 else [])
    return data


def _encode(snapshot: Snapshot, version: int) -> bytes:
    cpu, pc = snapshot.registers, snapshot.registers.pc
    if version == 1 and (MODELS[snapshot.model].standard_name != "48k" or not pc):
        raise fault("version 1 of .z80 holds only a 48K whose PC is not 0. Use version 3.")
    flags = cpu.r >> 7 | (snapshot.port_fe & 7) << 1 | (0x20 if version == 1 else 0)
    modes = cpu.im | snapshot.issue2 << 2 | _JOYSTICKS.get(snapshot.joystick or "", 0) << 6
    header = struct.pack(
        "<" + _HEADER, cpu.af >> 8, cpu.af & 0xFF, cpu.bc, cpu.hl, pc if version == 1 else 0,
        cpu.sp, cpu.i, cpu.r & 0x7F, flags, cpu.de, cpu.bc_, cpu.de_, cpu.hl_, cpu.af_ >> 8,
        cpu.af_ & 0xFF, cpu.iy, cpu.ix, cpu.iff1, cpu.iff2, modes,
    )  # fmt: skip
    if version == 1:
        return header + _compress(b"".join(snapshot.banks[n] for n in (5, 2, 0))) + _END_MARKER
    extra = _extra_header(snapshot, version)
    parts = [header, struct.pack("<H", len(extra)), extra]
    for page, bank in sorted(_pages_of(snapshot.model).items()):
        memory = snapshot.banks.get(bank, ABSENT_BANK)  # readers want all three pages of a 16K
        packed = _compress(memory)
        if version == 3 and len(packed) >= BANK_BYTES:
            parts.append(struct.pack("<HB", _UNCOMPRESSED, page) + memory)
        else:
            parts.append(struct.pack("<HB", len(packed), page) + packed)
    return b"".join(parts)


def _extra_header(snapshot: Snapshot, version: int) -> bytes:
    model = MODELS[snapshot.model]
    is_16k = model.ram_k == 16  # which has a 48K's number, and the flag for modified hardware
    hardware = 0 if is_16k else machine_number(_HARDWARE[version], model, ".z80")
    flags = is_16k << 7 | _ADD_ON_AY * has_addon_ay(snapshot) | 3
    timex = model.paging == Paging.TIMEX
    ports = (snapshot.port_f4, snapshot.port_ff) if timex else (snapshot.port_7ffd, 0)
    extra = struct.pack(
        "<HBBBBB16s", snapshot.registers.pc, hardware, *ports, flags,
        snapshot.ay_selected, snapshot.ay_registers,
    )  # fmt: skip
    if version == 2:
        return extra
    quarter = frame_tstates_of(model.name) // 4
    quarters, rest = divmod(snapshot.frame_tstates, quarter)
    rom_is_paged = b"" if snapshot.port_1ffd & 1 else b"\xff\xff"
    key_names = _CURSOR_KEYS if snapshot.joystick == "cursor" else b""
    extra += struct.pack(
        "<HB3x2s10x10s3x", quarter - rest - 1, (quarters + 3) % 4, rom_is_paged, key_names
    )
    return extra + bytes([snapshot.port_1ffd] if model.paging == Paging.AMSTRAD else [])
