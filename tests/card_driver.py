"""Firmware of our own that talks to the Next's SD card, by the SD specification."""

from tests.assembling import execute, write_port

SECTOR = 512
FIRST_SLOT, NO_DEVICE = 0xFE, 0xFF
BUFFER = 0x9000

# Each moves BC bytes at HL.
_SEND = "send: LD A,(HL) | OUT (235),A | INC HL | DEC BC | LD A,B | OR C | JR NZ,{send}"
RECEIVE = "take: IN A,(235) | LD (HL),A | INC HL | DEC BC | LD A,B | OR C | JR NZ,{take}"


class Driver:
    def __init__(self, zx):
        self.zx = zx
        self.select(FIRST_SLOT)

    def select(self, device):
        write_port(self.zx, 0xE7, device)

    def send(self, data):
        self.zx.memory[BUFFER : BUFFER + len(data)] = bytes(data)
        execute(self.zx, _SEND, hl=BUFFER, bc=len(data))

    def receive(self, count=1):
        execute(self.zx, RECEIVE, hl=BUFFER, bc=count)
        return bytes(self.zx.memory[BUFFER : BUFFER + count])

    def await_other_than(self, byte):
        return next((got for _ in range(10) if (got := self.receive()[0]) != byte), byte)

    def command(self, index, argument=0):
        """Returns R1. The first byte read is what came while the CRC went out."""
        self.send(bytes([0x40 | index]) + argument.to_bytes(4) + b"\x95")
        self.receive(2)
        return self.await_other_than(0xFF)

    def block(self, length=SECTOR):
        """With its CRC."""
        assert self.await_other_than(0xFF) == 0xFE
        return self.receive(length + 2)

    def give_block(self, token, data):
        """Returns the status in the data response."""
        self.send(bytes([0xFF, token]) + data + b"\0\0")
        response = self.await_other_than(0xFF)
        assert self.await_other_than(0) == 0xFF
        return response & 0x1F

    def read(self, sector):
        assert self.command(17, sector) == 0
        return self.block()[:SECTOR]

    def write(self, sector, data):
        assert self.command(24, sector) == 0
        assert self.give_block(0xFE, data) == 0b00101

    def copy_from(self, image, old_image):
        """Write the sectors in which two images differ."""
        for chunk in range(0, len(image), 128 * SECTOR):
            if image[chunk : chunk + 128 * SECTOR] != old_image[chunk : chunk + 128 * SECTOR]:
                for start in range(chunk, chunk + 128 * SECTOR, SECTOR):
                    if (data := image[start : start + SECTOR]) != old_image[start : start + SECTOR]:
                        self.write(start // SECTOR, data)
