"""Encodes tapes, snapshots and screens, in the format that a file name asks for."""

import os
from collections.abc import Iterable

from zxemu.errors import UsageError
from zxemu.files import FilePath, read_file, write_file
from zxemu.formats.content import SCREEN_BYTES, Content, ScreenDump
from zxemu.formats.faults import concerning, fault, warn
from zxemu.formats.recognising import format_named, recognise
from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.snapshot.memory import check_banks, is_sounding
from zxemu.formats.tape.contents import Block, DataBlock, Kind, Tape, Zx8xBlock, spectrum_file
from zxemu.formats.tape.files.tap import write_tap
from zxemu.formats.tape.rom_blocks import is_silence, rom_block_at
from zxemu.formats.tape.steering import Stop, route
from zxemu.formats.text import count_of
from zxemu.models import MODELS, AyPorts, Paging

TAPE_SUFFIXES = (".tap", ".tzx", ".pzx", ".csw", ".wav", ".o", ".80", ".p", ".81", ".p81")
SNAPSHOT_SUFFIXES = (".szx", ".z80", ".sna", ".zxstate")

_SCREEN_ADDRESS = 0x4000
_BITMAP_BYTES = 6144
_SECOND_SCREEN = 0x2000


def encode(content: Content, name: FilePath, *, z80_version: int = 3) -> bytes:
    """The bytes of a file with this name. Warns of what its format loses."""
    if z80_version not in (1, 2, 3):
        raise UsageError(f"There is no version {z80_version} of .z80. Choose 1, 2 or 3.")
    named = format_named(os.fspath(name))
    kind = named.name if named else ""
    with concerning(os.fspath(name)):
        match content:
            case Tape() if f".{kind}" in TAPE_SUFFIXES:
                return _encode_tape(content, kind)
            case Tape():
                raise _wrong_extension("a tape", TAPE_SUFFIXES)
            case Snapshot() if kind == "scr":
                return _screen_of(content)
            case Snapshot() if f".{kind}" in SNAPSHOT_SUFFIXES:
                return _encode_snapshot(content, kind, z80_version)
            case Snapshot():
                raise _wrong_extension("a snapshot", (*SNAPSHOT_SUFFIXES, ".scr"))
            case ScreenDump(data) if kind == "scr":
                return data
            case ScreenDump(data) if len(data) == SCREEN_BYTES and f".{kind}" in TAPE_SUFFIXES:
                blocks = spectrum_file(Kind.CODE, "screen", data, _SCREEN_ADDRESS)
                return _encode_tape(Tape(blocks), kind)
            case ScreenDump():
                raise _wrong_extension("this screen", (".scr",))
            case Cartridge():
                raise fault("a cartridge has no other format. Run it, and save a .szx snapshot.")
        raise fault("a listing becomes a tape with `zxemu build`.")


def append_blocks(file: FilePath, blocks: Iterable[Block]) -> None:
    """Add blocks to the end of a .tap or .tzx, all at once, creating it if need be."""
    name = os.fspath(file)
    named = format_named(name)
    with concerning(name):
        if not named or named.name not in ("tap", "tzx"):
            raise _wrong_extension("a recording", (".tap", ".tzx"))
        old = read_file(file) if os.path.exists(file) else b""
        if old and (found := recognise(old, name)) != named:
            raise fault(
                f"is really a {found.name} file, so nothing was added. Choose another name."
            )
        if named.name == "tap":
            from zxemu.formats.tape.files.tap import whole_part_of_tap

            data = whole_part_of_tap(old) + _encode_tape(Tape(blocks), "tap")
        else:
            from zxemu.formats.tape.files.tzx_writing import extend_tzx

            data = extend_tzx(old, Tape(blocks))
    write_file(file, data)


def tape_to_bytes(tape: Tape) -> bytes:
    """The tape exactly, block for block, in a form that every later version reads."""
    from zxemu.formats.tape.files.stored_tape import write_stored_tape

    return write_stored_tape(tape)


def tape_from_bytes(data: bytes) -> Tape:
    from zxemu.formats.tape.files.stored_tape import read_stored_tape

    with concerning("the tape in the saved state"):
        return read_stored_tape(data)


def _wrong_extension(what: str, suffixes: Iterable[str]) -> Exception:
    return fault(f"{what} cannot be written under this name. End it with: {' '.join(suffixes)}")


def _encode_tape(tape: Tape, kind: str) -> bytes:
    match kind:
        case "tzx":
            from zxemu.formats.tape.files.tzx_writing import write_tzx

            return write_tzx(tape)
        case "pzx":
            from zxemu.formats.tape.files.pzx_writing import write_pzx

            return write_pzx(tape)
        case "csw":
            from zxemu.formats.tape.files.csw import write_csw

            return write_csw(tape)
        case "wav":
            from zxemu.formats.tape.files.wav import write_wav

            return write_wav(tape)
        case "tap":
            return _encode_tap(tape)
    return _encode_zx8x(tape, kind)


def _encode_tap(tape: Tape) -> bytes:
    kept: list[DataBlock] = []
    lost = retimed = stops = 0
    covered = range(0)
    for index in route(tape.blocks):
        block, found = tape.blocks[index], rom_block_at(tape.blocks, index)
        stops += isinstance(block, Stop)
        if found and isinstance(found[0], Zx8xBlock):
            raise fault(f".tap cannot hold a {found[0].model.upper()} program. Write a .tzx.")
        if found and isinstance(found[0], DataBlock):
            kept.append(found[0])
            covered = range(index, index + found[1])
        elif isinstance(block, DataBlock) and block.sync_tstates and block.last_byte_bits == 8:
            kept.append(block)
            retimed += 1
        elif index not in covered and not is_silence(block):
            lost += 1
    if lost and not kept:
        raise fault("nothing on this tape is in the ROM's form, as .tap needs. Write a .tzx.")
    losses = [
        f"the timing of {count_of(retimed, 'turbo block')}" * bool(retimed),
        f"{count_of(lost, 'block')} of other sound" * bool(lost),
        count_of(stops, "stop") * bool(stops),
    ]
    if any(losses):
        warn(f".tap loses {' and '.join(filter(None, losses))}. A .tzx keeps everything.")
    return write_tap(kept)


def _encode_zx8x(tape: Tape, kind: str) -> bytes:
    model = "zx80" if kind == "o" else "zx81"
    found = (rom_block_at(tape.blocks, index) for index in range(len(tape.blocks)))
    kept = [f[0] for f in found if f and isinstance(f[0], Zx8xBlock) and f[0].model == model]
    if not kept:
        raise fault(f".{kind} holds a {model.upper()} program, and this tape has none.")
    kept = kept if kind == "p81" else kept[:1]
    if lost := sum(not is_silence(block) for block in tape.blocks) - len(kept):
        warn(f".{kind} loses the tape's other {count_of(lost, 'block')}. A .tzx keeps everything.")
    return b"".join(block.tape_bytes if kind == "p81" else block.data for block in kept)


def _encode_snapshot(snapshot: Snapshot, kind: str, z80_version: int) -> bytes:
    check_banks(snapshot)
    if kind == "zxstate":
        from zxemu.formats.snapshot.zxstate import write_zxstate

        return write_zxstate(snapshot)
    if MODELS[snapshot.model].family.name == "zx8x":
        raise fault(f".{kind} cannot hold a {snapshot.model.upper()}. Write a .zxstate instead.")
    if kind == "szx":
        from zxemu.formats.snapshot.szx import write_szx

        return write_szx(snapshot)
    from zxemu.formats.snapshot.sna import write_sna
    from zxemu.formats.snapshot.z80 import write_z80

    data = write_sna(snapshot) if kind == "sna" else write_z80(snapshot, z80_version)
    _warn_of_lost_hardware(snapshot, kind, z80_version)
    return data


def _warn_of_lost_hardware(snapshot: Snapshot, kind: str, z80_version: int) -> None:
    """Only what a user would notice. The finer losses, which every file has, are in the docs."""
    model, is_sna = MODELS[snapshot.model], kind == "sna"
    sounding = model.ay != AyPorts.NONE and is_sounding(snapshot.ay_registers)
    losses = {
        "the cartridge": snapshot.cartridge != Cartridge(),
        "late timing": snapshot.late_timing,
        "the issue 2 keyboard": is_sna and snapshot.issue2,
        "the sound chip's registers": is_sna and sounding,
        "port 1FFD": not is_sna and z80_version < 3 and model.paging == Paging.AMSTRAD,
    }
    if lost := [what for what, is_lost in losses.items() if is_lost]:
        warn(f".{kind} loses {' and '.join(lost)}. A .szx keeps everything.")


def _screen_of(snapshot: Snapshot) -> bytes:
    if MODELS[snapshot.model].family.name == "zx8x":
        raise fault(f".scr cannot hold a {snapshot.model.upper()} screen. Save a .png instead.")
    memory = snapshot.banks[7 if snapshot.port_7ffd & 8 and 7 in snapshot.banks else 5]
    second = memory[_SECOND_SCREEN:]
    if snapshot.port_ff & 6:
        mode = bytes([snapshot.port_ff & 0x3F] if snapshot.port_ff & 4 else [])
        return memory[:_BITMAP_BYTES] + second[:_BITMAP_BYTES] + mode
    return (second if snapshot.port_ff & 1 else memory)[:SCREEN_BYTES]
