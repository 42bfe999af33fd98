"""Where each BASIC keeps its program and variables in RAM, and how much room they have."""

from typing import NamedTuple

from zxemu.basic.dialects import Dialect

RAM_START = 0x4000


class Areas(NamedTuple):
    """Addresses of system variables, apart from `first_address`."""

    first_address: int  # of the program, on a machine with no add-ons
    program_pointer: int | None  # PROG; None where the program never moves
    program_end_pointer: int
    variables_pointer: int  # VARS
    edit_line_pointer: int  # E_LINE
    line_number: int  # PPC: the line being run
    error_number: int  # ERR_NR


_SPECTRUM = Areas(0x5CCB, 0x5C53, 0x5C4B, 0x5C4B, 0x5C59, 0x5C45, 0x5C3A)

AREAS = {
    "48k": _SPECTRUM,
    "128k": _SPECTRUM,
    "ts2068": Areas(0x6856, 0x5C53, 0x5C4B, 0x5C4B, 0x5C59, 0x5C45, 0x5C3A),
    "zx80": Areas(0x4028, None, 0x4008, 0x4008, 0x400A, 0x4002, 0x4000),
    "zx81": Areas(0x407D, None, 0x400C, 0x4010, 0x4014, 0x4007, 0x4000),
}


def program_and_variables(ram: bytes, dialect: Dialect) -> tuple[bytes, bytes] | None:
    """From the RAM at 4000 and up. None when its system variables are not BASIC's."""

    def offset_at(pointer: int) -> int:
        return int.from_bytes(ram[pointer - RAM_START :][:2], "little") - RAM_START

    areas = AREAS[dialect.name]
    pointer = areas.program_pointer
    start = offset_at(pointer) if pointer else areas.first_address - RAM_START
    end, variables = offset_at(areas.program_end_pointer), offset_at(areas.variables_pointer)
    edit_line = offset_at(areas.edit_line_pointer)
    if not 0 < start <= end <= variables < edit_line <= len(ram):
        return None
    return ram[start:end], ram[variables : edit_line - 1]
