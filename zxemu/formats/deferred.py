"""Readers and writers that are imported when first called, so that a launch pays for one alone."""

from zxemu.formats.content import NextProgram
from zxemu.formats.disk.contents import Disk
from zxemu.formats.format import WriteOptions
from zxemu.formats.replay.contents import Replay
from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.tape.contents import Tape


def read_tzx(data: bytes, _name: str) -> Tape:
    from zxemu.formats.tape.files import tzx

    return tzx.read_tzx(data)


def write_tzx(tape: Tape, _: WriteOptions) -> bytes:
    from zxemu.formats.tape.files import tzx_writing

    return tzx_writing.write_tzx(tape)


def extend_tzx(data: bytes, tape: Tape) -> bytes:
    from zxemu.formats.tape.files import tzx_writing

    return tzx_writing.extend_tzx(data, tape)


def read_nex(data: bytes, _name: str) -> NextProgram:
    from zxemu.formats import next_program

    return next_program.read_nex(data)


def read_snx(data: bytes, _name: str) -> Snapshot:
    from zxemu.formats.snapshot import sna

    return sna.read_snx(data)


def read_pzx(data: bytes, _name: str) -> Tape:
    from zxemu.formats.tape.files import pzx

    return pzx.read_pzx(data)


def write_pzx(tape: Tape, _: WriteOptions) -> bytes:
    from zxemu.formats.tape.files import pzx_writing

    return pzx_writing.write_pzx(tape)


def read_csw(data: bytes, _name: str) -> Tape:
    from zxemu.formats.tape.files import csw

    return csw.read_csw(data)


def write_csw(tape: Tape, _: WriteOptions) -> bytes:
    from zxemu.formats.tape.files import csw

    return csw.write_csw(tape)


def read_wav(data: bytes, _name: str) -> Tape:
    from zxemu.formats.tape.files import wav

    return wav.read_wav(data)


def write_wav(tape: Tape, _: WriteOptions) -> bytes:
    from zxemu.formats.tape.files import wav

    return wav.write_wav(tape)


def read_szx(data: bytes, _name: str) -> Snapshot:
    from zxemu.formats.snapshot import szx

    return szx.read_szx(data)


def write_szx(snapshot: Snapshot, _: WriteOptions) -> bytes:
    from zxemu.formats.snapshot import szx

    return szx.write_szx(snapshot)


def is_zxstate(data: bytes) -> bool:
    from zxemu.formats.snapshot import zxstate

    return zxstate.is_zxstate(data)


def read_zxstate(data: bytes, _name: str) -> Snapshot:
    from zxemu.formats.snapshot import zxstate

    return zxstate.read_zxstate(data)


def write_zxstate(snapshot: Snapshot, _: WriteOptions) -> bytes:
    from zxemu.formats.snapshot import zxstate

    return zxstate.write_zxstate(snapshot)


def is_z80(data: bytes) -> bool:
    from zxemu.formats.snapshot import z80

    return z80.is_z80(data)


def read_z80(data: bytes, _name: str) -> Snapshot:
    from zxemu.formats.snapshot import z80

    return z80.read_z80(data)


def write_z80(snapshot: Snapshot, options: WriteOptions) -> bytes:
    from zxemu.formats.snapshot import z80

    return z80.write_z80(snapshot, options.z80_version)


def is_sna(data: bytes) -> bool:
    from zxemu.formats.snapshot import sna

    return sna.is_sna(data)


def read_sna(data: bytes, _name: str) -> Snapshot:
    from zxemu.formats.snapshot import sna

    return sna.read_sna(data)


def write_sna(snapshot: Snapshot, _: WriteOptions) -> bytes:
    from zxemu.formats.snapshot import sna

    return sna.write_sna(snapshot)


def is_dck(data: bytes) -> bool:
    from zxemu.formats.snapshot import dck

    return dck.is_dck(data)


def read_dck(data: bytes, _name: str) -> Cartridge:
    from zxemu.formats.snapshot import dck

    return dck.read_dck(data)


def read_dsk(data: bytes, _name: str) -> Disk:
    from zxemu.formats.disk import dsk

    return dsk.read_dsk(data)


def write_dsk(disk: Disk, _: WriteOptions) -> bytes:
    from zxemu.formats.disk import dsk

    return dsk.write_dsk(disk)


def is_trd(data: bytes) -> bool:
    from zxemu.formats.disk import trd

    return trd.is_trd(data)


def read_trd(data: bytes, _name: str) -> Disk:
    from zxemu.formats.disk import trd

    return trd.read_trd(data)


def write_trd(disk: Disk, _: WriteOptions) -> bytes:
    from zxemu.formats.disk import trd

    return trd.write_trd(disk)


def read_scl(data: bytes, _name: str) -> Disk:
    from zxemu.formats.disk import scl

    return scl.read_scl(data)


def write_scl(disk: Disk, _: WriteOptions) -> bytes:
    from zxemu.formats.disk import scl

    return scl.write_scl(disk)


def tape_of_disk(disk: Disk) -> Tape:
    from zxemu.formats.disk import filing

    return filing.tape_of(disk)


def read_rzx(data: bytes, _name: str) -> Replay:
    from zxemu.formats.replay import rzx

    return rzx.read_rzx(data)


def write_rzx(replay: Replay, _: WriteOptions) -> bytes:
    from zxemu.formats.replay import rzx

    return rzx.write_rzx(replay)
