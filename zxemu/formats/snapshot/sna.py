"""The .sna snapshot format, for the 48K and the 128K."""

import struct

from zxemu.formats.binary import word_at
from zxemu.formats.faults import fault, warn
from zxemu.formats.snapshot.addons import is_in_tr_dos
from zxemu.formats.snapshot.contents import BANK_BYTES, BetaState, Registers, Snapshot
from zxemu.formats.snapshot.losses import warn_of_losses
from zxemu.formats.snapshot.memory import ABSENT_BANK, is_sounding, split_48k
from zxemu.formats.snapshot.resuming import untimed_start_tstates, without_cpu_flags
from zxemu.models import MODELS, AyPorts, Paging

_HEADER = struct.Struct("<B9HBBHHBB")
_48K_BYTES = _HEADER.size + 3 * BANK_BYTES
_SIZES = (_48K_BYTES, 131103, 147487)  # the last has the paged bank twice
_RAM_START = 0x4000


def is_sna(data: bytes) -> bool:
    return len(data) in _SIZES and data[25] <= 2 and data[26] <= 7


def read_sna(data: bytes) -> Snapshot:
    size = next((size for size in _SIZES if 0 <= len(data) - size < 1024), None)
    if size is None or (size < len(data) and data[size:].strip(b"\0\x1a")):
        sizes = ", ".join(map(str, _SIZES))
        raise fault(f"is cut off, or is not a .sna snapshot: its size is none of {sizes}.")
    if size < len(data):
        warn(f"ignored {len(data) - size} bytes of padding.")
    i, hl_, de_, bc_, af_, hl, de, bc, iy, ix, *rest = _HEADER.unpack_from(data)
    interrupts, r, af, sp, im, border = rest
    enabled = bool(interrupts & 4)
    cpu = Registers(af, bc, de, hl, af_, bc_, de_, hl_, ix, iy, sp, 0, i, r)
    cpu.iff1, cpu.iff2, cpu.im = enabled, enabled, min(im & 3, 2)
    memory = data[_HEADER.size : _48K_BYTES]
    snapshot = Snapshot("48k", cpu, split_48k(memory), port_fe=border & 7)
    if size > _48K_BYTES:
        _read_128k(data[_48K_BYTES:size], snapshot)
    elif _RAM_START <= sp < 0xFFFF:
        cpu.pc, cpu.sp = word_at(memory, sp - _RAM_START), (sp + 2) & 0xFFFF
    else:
        raise fault("is damaged: its stack, which should hold PC, is in ROM.")
    snapshot.frame_tstates = untimed_start_tstates(snapshot.model)
    return snapshot


def read_snx(data: bytes) -> Snapshot:
    """A 128K's may be followed by data, which the program reads for itself."""
    if len(data) < _SIZES[1]:
        return read_sna(data)
    has_bank_twice = data[_48K_BYTES + 2] & 7 in (5, 2)
    return read_sna(data[: _SIZES[1 + has_bank_twice]])


def _other_banks(port_7ffd: int) -> list[int]:
    return [bank for bank in range(8) if bank not in (5, 2, port_7ffd & 7)]


def _read_128k(data: bytes, snapshot: Snapshot) -> None:
    snapshot.model = "128k"
    snapshot.registers.pc, snapshot.port_7ffd, trdos_paged = struct.unpack_from("<HBB", data)
    others = _other_banks(snapshot.port_7ffd)
    if len(data) < 4 + len(others) * BANK_BYTES:
        raise fault("is cut off: a bank of its RAM is missing.")
    if trdos_paged == 1:
        snapshot.model, snapshot.beta = "pentagon", BetaState(is_paged=True)
    snapshot.banks[snapshot.port_7ffd & 7] = snapshot.banks.pop(0)
    for n, bank in enumerate(others):
        snapshot.banks[bank] = data[4 + n * BANK_BYTES :][:BANK_BYTES]


def write_sna(snapshot: Snapshot) -> bytes:
    model, cpu = MODELS[snapshot.model], without_cpu_flags(snapshot, keeps_time=False).registers
    has_exrom = model.paging == Paging.TIMEX and len(model.roms) > 1
    if has_exrom or snapshot.port_f4 or snapshot.port_ff or snapshot.port_1ffd & 1:
        raise fault(f".sna cannot hold this {model.title}'s memory map. Write a .szx instead.")
    is_128k = model.paging in (Paging.SINCLAIR_128, Paging.AMSTRAD)
    marks_tr_dos = is_128k and is_in_tr_dos(snapshot)
    opens_as = MODELS["pentagon" if marks_tr_dos else "128k" if is_128k else "48k"]
    if model.standard_name != opens_as.name:
        short_title = opens_as.title.removeprefix("ZX Spectrum ")
        warn(f".sna cannot name the {model.title}, so it opens as a {short_title}.")
    paged = (5, 2, snapshot.port_7ffd & 7 if is_128k else 0)
    memory = bytearray(b"".join(snapshot.banks.get(n, ABSENT_BANK) for n in paged))
    sp = cpu.sp
    if is_128k:
        memory += struct.pack("<HBB", cpu.pc, snapshot.port_7ffd, marks_tr_dos)
        memory += b"".join(snapshot.banks[bank] for bank in _other_banks(snapshot.port_7ffd))
    else:
        sp = (sp - 2) & 0xFFFF
        if not _RAM_START <= sp < 0xFFFF:
            raise fault("a 48K .sna keeps PC on the stack, which is in ROM. Write a .szx instead.")
        struct.pack_into("<H", memory, sp - _RAM_START, cpu.pc)
    header = _HEADER.pack(
        cpu.i, cpu.hl_, cpu.de_, cpu.bc_, cpu.af_, cpu.hl, cpu.de, cpu.bc, cpu.iy, cpu.ix,
        cpu.iff2 << 2, cpu.r, cpu.af, sp, cpu.im, snapshot.port_fe & 7,
    )  # fmt: skip
    is_playing = model.ay != AyPorts.NONE and is_sounding(snapshot.ay_registers)
    losses = {"the issue 2 keyboard": snapshot.issue2, "the sound chip's registers": is_playing}
    warn_of_losses(snapshot, ".sna", losses)
    return header + memory
