"""A +3 with no ROM, and Z80 code of ours that gives its controller one command."""

from typing import NamedTuple

from tests.assembling import assemble, write_port
from tests.blank import blank
from zxemu.board.devices.drive import drive_of
from zxemu.formats.disk.contents import Disk, Oddity, Place, Sector, SectorId, System, Track
from zxemu.machine.machine import board_of

START, COMMAND, RESULTS, BUFFER = 0x8000, 0x8100, 0x8180, 0x8200
DRIVER = assemble(
    f"""
    LD HL,{COMMAND} | LD E,(HL)
    give: LD BC,$2FFD | IN A,(C) | JP P,{{give}}
    INC HL | LD A,(HL) | LD B,$3F | OUT (C),A | DEC E | JR NZ,{{give}}
    LD HL,{BUFFER} | LD DE,{RESULTS}
    poll: LD B,$2F | IN A,(C) | JP P,{{poll}} | BIT 5,A | JR Z,{{result}}
    LD B,$3F | BIT 6,A | JR Z,{{write}} | INI | JP {{poll}}
    write: INC B | OUTI | JP {{poll}}
    result: BIT 6,A | JR Z,{{done}} | LD B,$3F | IN A,(C) | LD (DE),A | INC DE | JR {{poll}}
    done: JR {{done}}
    """,
    START,
)
DONE = START + len(DRIVER) - 2


class Answer(NamedTuple):
    results: list[int]
    data: bytes  # that passed, either way
    milliseconds: float

    @property
    def status(self):
        return self.results[:3]


def contents(number, length=512):
    return bytes((number * 37 + index * 7 + index // 256) % 255 for index in range(length))


def sector(number, oddities=Oddity.NONE, cylinder=0, side=0):
    return Sector(SectorId(cylinder, side, number, 2), (contents(number + side * 100),), oddities)


def ordinary_disk(sides=1):
    places = [Place(cylinder, side) for cylinder in range(40) for side in range(sides)]
    tracks = {
        place: Track(tuple(sector(n, Oddity.NONE, *place) for n in range(1, 10)), 0x52)
        for place in places
    }
    return Disk(System.PLUS_3, 40, sides, tracks)


def disk_of(*sectors):
    return Disk(System.PLUS_3, 1, 1, {Place(0, 0): Track(sectors)})


def drive(zx):
    return drive_of(board_of(zx))


def wait(zx, milliseconds):
    zx.memory[START : START + 2] = b"\x18\xfe"
    zx.cpu.pc = START
    zx.run(tstates=round(milliseconds * 3546.9))


def turning(disk):
    zx = blank("plus3")
    drive(zx).insert(disk, "ours")
    write_port(zx, 0x1FFD, 0x08)
    wait(zx, 500)
    return zx


def begin(zx, *command, data=b""):
    zx.memory[START : START + len(DRIVER)] = DRIVER
    zx.memory[COMMAND : COMMAND + 1 + len(command)] = bytes([len(command), *command])
    zx.memory[BUFFER : BUFFER + len(data)] = data
    zx.cpu.pc = START


def complete(zx):
    before = zx.tstates
    zx.run_until(pc=DONE, timeout=5)
    results, data = zx.memory[RESULTS : zx.cpu.de], zx.memory[BUFFER : zx.cpu.hl]
    return Answer(list(results), bytes(data), (zx.tstates - before) / 3546.9)


def give(zx, *command, data=b""):
    begin(zx, *command, data=data)
    return complete(zx)


def on_sectors(code, first, last=None, cylinder=0, side=0, size_code=2, final=0xFF):
    return code, side << 2, cylinder, side, first, size_code, last or first, 0x2A, final
