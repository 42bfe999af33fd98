"""A stand-in for TR-DOS, and ways to work a Beta 128 through it."""

import zxemu
from tests.assembling import assemble, start
from zxemu.board.devices.beta import Beta128
from zxemu.formats.disk.contents import Disk, Place, Sector, SectorId, System, Track
from zxemu.machine.machine import board_of

COMMAND, TRACK, SECTOR, DATA, SYSTEM = 0x1F, 0x3F, 0x5F, 0x7F, 0xFF
DRIVE_A, SECOND_SIDE = 0x3C, 0x2C
OUT, IN, READ, WRITE, JUMP = 0x3D00, 0x3D10, 0x3D20, 0x3D40, 0x3D60
BUFFER, END = 0xA000, 0x8003
BASIC_FILLER, DOS_FILLER = 0xC9, 0xD5
MS = 3500  # T-states
BYTE_TSTATES, TURN_TSTATES = 112, 200 * MS

_TRANSFER = """
          OUT (31),A | LD C,127
    wait: IN A,(255) | AND 192 | JR Z,{wait} | RET M
          %s | JR {wait}
"""
_ROUTINES = {
    OUT: "OUT (C),A | RET",
    IN: "IN A,(C) | RET",
    READ: _TRANSFER % "INI",
    WRITE: _TRANSFER % "OUTI",
    JUMP: "JP (HL)",
}


def dos_rom(routines=_ROUTINES):
    rom = bytearray([DOS_FILLER] * 0x4000)
    for address, source in routines.items():
        code = assemble(source, address)
        rom[address : address + len(code)] = code
    return bytes(rom)


def machine(model="pentagon", dos=None, basic=bytes([BASIC_FILLER] * 0x4000), **options):
    """With a BASIC ROM that is all RET paged in."""
    rom = basic * (1 if model == "48k" else 2) + (dos or dos_rom())
    zx = zxemu.Machine(model, rom=rom, addons=["beta"], **options)
    if model != "48k":
        call(zx, 0x8010, "OUT (C),A | RET", bc=0x7FFD, a=0x10)
    return zx


def begin(zx, address, **registers):
    start(zx, f"CALL {address} | HALT", sp=0x8000, **registers)


def call(zx, address, source="", **registers):
    """Returns how long it took."""
    zx.memory.write(address, assemble(source, address))
    begin(zx, address, **registers)
    before = zx.tstates
    zx.run_until(pc=END, timeout=10)
    return zx.tstates - before


def out(zx, port, value):
    call(zx, OUT, bc=port, a=value)


def read(zx, port):
    call(zx, IN, bc=port)
    return zx.cpu.a


def wait(zx, tstates):
    start(zx, "HALT")
    zx.run(tstates=tstates)


def transfer(zx, command, data=None):
    """Do a command to its end. Returns the bytes that passed, and the status."""
    zx.memory.write(BUFFER, data or b"")
    call(zx, READ if data is None else WRITE, a=command, hl=BUFFER)
    return zx.memory[BUFFER : zx.cpu.hl], read(zx, COMMAND)


def contents(cylinder, side, number):
    return bytes((cylinder * 7 + side * 101 + number * 13 + at) & 0xFF for at in range(256))


def sector(cylinder, side, number):
    return Sector(SectorId(cylinder, side, number, 1), (contents(cylinder, side, number),))


def own_disk(first_track=None):
    places = [Place(cylinder, side) for cylinder in range(12) for side in range(2)]
    tracks = {at: Track(tuple(sector(*at, n) for n in range(1, 17)), 54) for at in places}
    if first_track is not None:
        tracks[Place(0, 0)] = Track(tuple(first_track), 54)
    return Disk(System.BETA, 12, 2, tracks)


def drive(zx):
    return board_of(zx).device(Beta128)


def spinning(disk=None, model="pentagon"):
    """With the head loaded on track 0."""
    zx = machine(model)
    drive(zx).insert(disk or own_disk())
    out(zx, SYSTEM, DRIVE_A)
    wait(zx, MS)
    transfer(zx, 0x08)
    return zx
