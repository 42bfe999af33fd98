"""Turns a listing, and any machine code that goes with it, into a tape."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import NamedTuple

from zxemu.basic import DIALECTS, Dialect, Line, ParsedListing, split_lines
from zxemu.basic.areas import AREAS, RAM_START
from zxemu.basic.dialects import LAST_LINE_NUMBER
from zxemu.basic.images import zx80_image, zx81_image, zx81_screen
from zxemu.basic.lines import header_bytes
from zxemu.basic.listing import parse_programs
from zxemu.basic.rows import SourceLine
from zxemu.basic.scanner import LARGEST_PROGRAM_BYTES
from zxemu.board.options import checked_ram_k
from zxemu.errors import FormatError, UsageError, ZxError, ZxWarning
from zxemu.files import FilePath
from zxemu.formats.content import Listing
from zxemu.formats.tape.contents import NO_AUTOSTART, Block, Kind, Tape, Zx8xBlock, spectrum_file
from zxemu.formats.text import zx81_codes
from zxemu.launch.named_code import MachineCode, named_code
from zxemu.models import Model

# What the ROM needs above the variables in order to load a program and start it.
_SPECTRUM_RESERVED_BYTES = 168 + 160  # the UDGs; the edit line, work space and stack
_ZX8X_RESERVED_BYTES = 64


class PlacedRemark(NamedTuple):
    code: MachineCode
    address: int  # once the program is loaded from a tape
    program_index: int


class Build(NamedTuple):
    tape: Tape
    remarks: list[PlacedRemark]


class BuiltProgram(NamedTuple):
    parsed: ParsedListing  # with its REMs of machine code in place
    remarks: list[MachineCode]
    code: list[tuple[MachineCode, SourceLine]]


def listing_to_tape(
    listing: Listing,
    model: Model,
    *,
    autorun: bool = False,
    ram_k: int | None = None,
    source: FilePath | None = None,
) -> Tape:
    return build(listing, model, autorun=autorun, ram_k=ram_k, source=source).tape


def build(
    listing: Listing,
    model: Model,
    *,
    autorun: bool = False,
    autostart: int | None = None,
    ram_k: int | None = None,
    title: str | None = None,
    code: Sequence[MachineCode] = (),
    remarks: Sequence[MachineCode] = (),
    source: FilePath | None = None,
) -> Build:
    """A tape for this model. `autorun` starts it at its first line unless the listing names one.

    `code` follows the program as CODE files; `remarks` go into it as REM lines. A ZX80 cannot
    start a program from tape, so `autorun` does nothing there.
    """
    dialect = DIALECTS[model.dialect]
    ram_k = checked_ram_k(model, ram_k)
    room_bytes = _room_bytes(model, ram_k) - sum(len(_rem_line(r, dialect)) for r in remarks)
    if room_bytes < 0:
        raise FormatError(f"{remarks[-1].name}: is too large for the RAM of the {model.title}.")
    programs = built_programs(listing, dialect, source, room_bytes)
    first = programs[0].parsed
    for remark in remarks:
        first.program = _with_remark(first.program, remark, dialect)
        programs[0].remarks.append(remark)
    if autostart is not None:
        first.autostart = _checked_autostart(autostart, first, dialect)
    elif autorun and first.autostart is None:
        first.autostart = next((line.number for line in split_lines(first.program, dialect)), None)
    first.title = first.title if title is None else title
    blocks: list[Block] = []
    placed = []
    for index, (program, its_remarks, its_code) in enumerate(programs):
        name = PurePath(listing.name).stem if program.title is None else program.title
        blocks += program_blocks(program, name, model, ram_k)
        for part, line in its_code:
            with _blaming(line, listing):
                blocks += _code_blocks(part, program, model)
        if program is first:
            blocks += [block for part in code for block in _code_blocks(part, first, model)]
        placed += [
            PlacedRemark(r, _remark_address(program.program, r.place, model), index)
            for r in its_remarks
        ]
    return Build(Tape(blocks, None if model.dialect == "48k" else model.standard_name), placed)


def built_programs(
    listing: Listing,
    dialect: Dialect,
    source: FilePath | None = None,
    room_bytes: int = LARGEST_PROGRAM_BYTES,
) -> list[BuiltProgram]:
    """With the machine code that they name. `source` is the listing's file, or its archive."""
    programs = []
    for parsed in parse_programs(listing.data, listing.name, dialect, room_bytes):
        programs.append(program := BuiltProgram(parsed, [], []))
        for line in parsed.code_directives:
            with _blaming(line, listing):
                part = named_code(line, listing, source or listing.name)
                if part and line.directive[0] == "code":
                    program.code.append((part, line))
                elif part:
                    parsed.program = _with_remark(parsed.program, part, dialect)
                    program.remarks.append(part)
                    if (excess := len(parsed.program) + len(parsed.variables) - room_bytes) > 0:
                        raise FormatError(f"{part.name}: is {excess} bytes too large for the RAM.")
    return programs


@contextmanager
def _blaming(line: SourceLine, listing: Listing) -> Iterator[None]:
    try:
        yield
    except ZxError as error:
        offset = line.text.rindex(line.directive[1])
        raise FormatError(line.complaint(listing.name, offset, str(error))) from None


def _remark_address(program: bytes, line_number: int, model: Model) -> int:
    """Where the first byte after a line's REM is, once the program is loaded."""
    dialect = DIALECTS[model.dialect]
    line = next(line for line in split_lines(program, dialect) if line.number == line_number)
    return AREAS[model.dialect].first_address + line.offset + header_bytes(dialect) + 1


def _ram_end(ram_k: int) -> int:
    return RAM_START + min(ram_k, 48) * 1024


def _room_bytes(model: Model, ram_k: int) -> int:
    reserved_bytes = _SPECTRUM_RESERVED_BYTES if model.is_spectrum else _ZX8X_RESERVED_BYTES
    if not model.is_spectrum:
        ram_k = min(ram_k, 32)  # a display file cannot lie above 48K
    screen_bytes = len(zx81_screen(ram_k)) if model.dialect == "zx81" else 0
    return _ram_end(ram_k) - AREAS[model.dialect].first_address - reserved_bytes - screen_bytes


def _checked_autostart(number: int, listing: ParsedListing, dialect: Dialect) -> int:
    if dialect.name == "zx80":
        raise UsageError("A ZX80 cannot start a program from tape. Leave out --autostart.")
    last = max((line.number for line in split_lines(listing.program, dialect)), default=0)
    if not 0 <= number <= last:
        raise UsageError(f"The program cannot start at line {number}: its last line is {last}.")
    return number


def _rem_line(remark: MachineCode, dialect: Dialect) -> bytes:
    if not 0 <= remark.place <= LAST_LINE_NUMBER:
        raise UsageError(f"{remark.name}: line numbers go from 0 to {LAST_LINE_NUMBER}.")
    if len(remark.data) > 0xC000:
        raise FormatError(f"{remark.name}: is too large for a REM line.")
    if not dialect.has_line_lengths and dialect.newline in remark.data:
        raise FormatError(
            f"{remark.name}: the byte at offset {remark.data.index(dialect.newline)} is 76 (hex), "
            "which would end a ZX80 line. Change the code so that it holds no such byte."
        )
    return Line(remark.place, bytes([dialect.tokens["REM"]]) + remark.data).stored(dialect)


def _with_remark(program: bytes, remark: MachineCode, dialect: Dialect) -> bytes:
    after = next((n for n in split_lines(program, dialect) if n.number >= remark.place), None)
    start = end = after.offset if after else len(program)
    if after and after.number == remark.place:
        if after.body != bytes([dialect.tokens["REM"]]):
            raise UsageError(
                f"{remark.name}: line {remark.place} is in use. Make it a REM with no text, "
                f"or name a free line, as in {remark.name}@0."
            )
        end += len(after.stored(dialect))
    return program[:start] + _rem_line(remark, dialect) + program[end:]


def program_blocks(listing: ParsedListing, name: str, model: Model, ram_k: int) -> Sequence[Block]:
    program, variables, autostart = listing.program, listing.variables, listing.autostart
    if model.dialect == "zx80":
        return [Zx8xBlock(zx80_image(program, variables), model="zx80")]
    if model.dialect == "zx81":
        return [Zx8xBlock(zx81_image(program, variables, autostart, ram_k), zx81_codes(name))]
    line = NO_AUTOSTART if autostart is None else autostart
    return spectrum_file(Kind.PROGRAM, name, program + variables, line, len(program))


def _code_blocks(code: MachineCode, listing: ParsedListing, model: Model) -> Sequence[Block]:
    if not DIALECTS[model.dialect].is_spectrum:
        cure = f"Put {code.name} in with --rem or #rem."
        raise UsageError(f"A {model.title} tape has no CODE files. {cure}")
    end, ram_end = code.place + len(code.data), _ram_end(model.ram_k)
    if code.place < RAM_START or end > ram_end:
        raise UsageError(
            f"{code.name}: {len(code.data)} bytes at {code.place} do not fit in the RAM of the "
            f"{model.title}, which is from {RAM_START} to {ram_end - 1}."
        )
    program_start = AREAS[model.dialect].first_address
    program_end = program_start + len(listing.program) + len(listing.variables)
    if code.place <= program_end and end > program_start:
        raise UsageError(
            f"{code.name}: at {code.place} it would overwrite the program, "
            f"which is from {program_start} to {program_end}."
        )
    dialect = DIALECTS[model.dialect]
    lines = split_lines(listing.program, dialect)
    if not any(dialect.tokens["LOAD"] in line.body for line in lines):
        cure = f'Start it with CLEAR {code.place - 1}: LOAD ""CODE'
        warnings.warn(f"the program never loads {code.name}. {cure}", ZxWarning, stacklevel=2)
    return spectrum_file(Kind.CODE, PurePath(code.name).stem, code.data, code.place)
