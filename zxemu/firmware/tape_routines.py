"""Where a ROM's tape routines are, and the CRC-32 by which their code is known."""

from typing import Literal, NamedTuple

from zxemu.core.computer import NO_ADDRESS


class Site(NamedTuple):
    pc: int  # after the IN or OUT
    code: range
    crc: int
    resume_at: int
    caller: int = NO_ADDRESS


class TapeRoutines(NamedTuple):
    load: Site
    fast_save: Site
    save: Site  # where a save that is left to run is seen
    image: Literal["zx80", "zx81"] | None = None  # what they load, if not a Spectrum's blocks


def spectrum_routines(shift: int, save_crc: int) -> TapeRoutines:
    """The 48K's, or a copy of them that lies `shift` bytes lower."""

    def site(pc: int, start: int, end: int, crc: int, resume_at: int) -> Site:
        return Site(pc - shift, range(start - shift, end - shift), crc, resume_at - shift)

    return TapeRoutines(
        site(0x0564, 0x0562, 0x056C, 0x368A6610, 0x05E2),
        site(0x04DC, 0x04D8, 0x04EE, save_crc, 0x053E),  # the first pulse of the pilot tone
        site(0x04EE, 0x04D8, 0x04EE, save_crc, 0x053E),  # the sync pulse
    )
