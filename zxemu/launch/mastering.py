"""Puts a tape's files on a disk that starts by itself.

A tape's LOAD "" takes whatever comes next, but a disk's needs a name. So each LOAD of one of the
tape's files is rewritten to ask for that file in the way that the disk's system understands.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from zxemu.basic import DIALECTS, Line, detect_dialect, split_lines
from zxemu.basic import lines as basic_lines
from zxemu.basic.areas import AREAS
from zxemu.basic.dialects import LAST_LINE_NUMBER
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import Disk, System
from zxemu.formats.disk.filing import FILING_SYSTEMS, programs
from zxemu.formats.disk.trdos_layout import MOST_FILES
from zxemu.formats.faults import fault, warn
from zxemu.formats.tape.contents import DataBlock, Header, Kind, Tape, spectrum_file
from zxemu.formats.tape.header import DATA_FLAG, checksum
from zxemu.formats.tape.rom_blocks import is_silence, rom_block_at
from zxemu.formats.text import spectrum_codes, spectrum_text

_TRDOS_VARIABLES_BYTES = 112  # it keeps them below the program, which moves up

_SYSTEMS = {".dsk": System.PLUS_3, ".trd": System.BETA, ".scl": System.BETA}
_BASIC = DIALECTS["48k"]
_KEYWORDS = "LOAD MERGE CODE DATA SCREEN$ THEN VAL REM RANDOMIZE USR"
_LOAD, _MERGE, _CODE, _DATA, _SCREEN, _THEN, _VAL, _REM, _RANDOMIZE, _USR = (
    bytes([_BASIC.tokens[word]]) for word in _KEYWORDS.split()
)
_LOADING = re.compile(b'( *[%b%b]) *"([^"]*)" *(.*)' % (_LOAD, _MERGE), re.DOTALL)
_KINDS = {
    b"": (Kind.PROGRAM,),
    _CODE: (Kind.CODE,),
    _SCREEN: (Kind.CODE,),
    _DATA: (Kind.NUMBER_ARRAY, Kind.CHARACTER_ARRAY),
}
# TR-DOS obeys what follows the REM, and BASIC then skips the rest of the line.
_CALL_TRDOS = _RANDOMIZE + _USR + _VAL + b'"15619":' + _REM + b":"
_AT_THE_SCREEN = _CODE + _VAL + b'"16384"'  # TR-DOS has no SCREEN$


class _File(NamedTuple):
    header: Header
    data: bytes
    disk_name: str


def system_named(file: str) -> System | None:
    """What a new disk with this file name is for; None if that is not a disk's name."""
    return _SYSTEMS.get(PurePath(file).suffix.lower())


def with_starter(tape: Tape) -> Tape:
    """The tape behind a program that loads it, so that its own first program can keep its name."""
    program = Line(10, _LOAD + b'""').stored(_BASIC)
    return Tape([*spectrum_file(Kind.PROGRAM, "", program, 10, len(program)), *tape.blocks])


def disk_of(tape: Tape, system: System) -> Disk:
    """The tape's first program takes the name that the system starts."""
    files, disk = _named_files(tape, system), blank_disk(system)
    for index, (header, data, name) in enumerate(files):
        if header.kind == Kind.PROGRAM:
            old, variables = data[: header.parameter2], data[header.parameter2 :]
            if system == System.BETA and detect_dialect(old) == "128k":
                warn(f"{header.title} has 128K keywords, but TR-DOS starts it in 48 BASIC.")
            program = _loading_from_disk(old, files, index, system)
            header, data = replace(header, parameter2=len(program)), program + variables
            if len(data) > 0xFFFF:
                raise fault(f"{name} is too long to be a program on a disk.")
        disk = FILING_SYSTEMS[system].add_file(disk, name, header, data)
    return disk


def remark_address(disk: Disk, program_index: int, line_number: int) -> int:
    """Where the first byte after a line's REM is, once one of the disk's programs is loaded."""
    lines = split_lines(programs(disk)[program_index].program, _BASIC)
    start = AREAS["48k"].first_address + _TRDOS_VARIABLES_BYTES * (disk.system == System.BETA)
    offset = next(line.offset for line in lines if line.number == line_number)
    return start + offset + basic_lines.header_bytes(_BASIC) + len(_REM)


def _saved_blocks(tape: Tape) -> Iterator[bytes]:
    index = 0
    while index < len(tape.blocks):
        block, span = rom_block_at(tape.blocks, index) or (None, 1)
        if isinstance(block, DataBlock) and not checksum(block.data):
            yield block.data
        elif not is_silence(tape.blocks[index]):
            raise fault(f"a disk cannot hold block {index}, which no Spectrum's SAVE made.")
        index += span


def _named_files(tape: Tape, system: System) -> list[_File]:
    dos, blocks = FILING_SYSTEMS[system], _saved_blocks(tape)
    files: list[_File] = []
    taken = {dos.boot_name}
    for block in blocks:
        header, data = Header.parse(block), next(blocks, b"")
        if not header or len(data) != header.length + 2 or data[0] != DATA_FLAG:
            raise fault("a disk cannot hold a block that has no header, as this tape does.")
        name = dos.legal_name(header.title)
        if header.kind == Kind.PROGRAM and all(f.header.kind != Kind.PROGRAM for f in files):
            name = dos.boot_name
        elif name in taken:
            numbered = (dos.legal_name(f"{number}{name}") for number in range(2, len(taken) + 3))
            name = next((each for each in numbered if each not in taken), name)
        taken.add(name)
        files.append(_File(header, data[1:-1], name))
        if len(files) > MOST_FILES:
            raise fault("has no room for so many files.")
    if not files:
        raise fault("the tape has no files to put on a disk.")
    return files


def _statements(body: bytes) -> list[bytes]:
    """Each with the colon or THEN that ends it."""
    statements = [b""]
    for kind, data in basic_lines.pieces(body, _BASIC):
        statements[-1] += data
        if kind is basic_lines.Kind.CODE and data in (b":", _THEN):
            statements.append(b"")
    return statements


def _loading_from_disk(program: bytes, files: list[_File], index: int, system: System) -> bytes:
    """`files[index]` is this program. As on a tape, a search starts after the last file found."""
    lines, title = split_lines(program, _BASIC), files[index].header.title
    result, copied_bytes = b"", 0
    followers = [*(line.number for line in lines[1:]), LAST_LINE_NUMBER + 1]
    for line, next_number in zip(lines, followers, strict=False):
        bodies, is_conditional, can_split = [b""], False, True
        for statement in _statements(line.body) if line.is_whole else ():
            is_conditional |= statement.endswith(_THEN)
            if not (found := _retargeted(statement.removesuffix(b":"), files, index, system)):
                bodies[-1] += statement
                continue
            index, command = found
            bodies[-1] += command
            if statement.endswith(b":") and system == System.BETA:
                bodies.append(b"")
                can_split &= not is_conditional and line.number + len(bodies) <= next_number
            elif statement.endswith(b":"):
                bodies[-1] += b":"
        if not can_split:
            raise fault(f"a TR-DOS LOAD must end its line. Split line {line.number} of {title}.")
        if line.is_whole and bodies != [line.body]:
            result += program[copied_bytes : line.offset]
            for number, body in enumerate(filter(None, bodies), line.number):
                result += Line(number, body).stored(_BASIC)
            copied_bytes = line.offset + len(line.stored(_BASIC))
    return result + program[copied_bytes:]


def _retargeted(
    statement: bytes, files: list[_File], position: int, system: System
) -> tuple[int, bytes] | None:
    """Which file a LOAD or MERGE would find, and the statement that takes it from the disk."""
    if not (loading := _LOADING.fullmatch(statement)) or loading[3][:1] not in _KINDS:
        return None
    keyword, wanted, rest = loading[1], spectrum_text(loading[2][:10]), loading[3]
    ahead = range(position + 1, len(files))
    for index in (*ahead, *range(position + 1)) if wanted else ahead:
        header, _, name = files[index]
        if header.kind in _KINDS[rest[:1]] and wanted in ("", header.title):
            command = b'%b"%b"' % (keyword, spectrum_codes(name))
            if system == System.PLUS_3:
                return index, command + rest
            rest = basic_lines.without_hidden_numbers(rest, _BASIC)
            return index, _CALL_TRDOS + command + (_AT_THE_SCREEN if rest[:1] == _SCREEN else rest)
    if not wanted.endswith(":"):  # which chooses a drive
        warn(f'LOAD "{wanted}" matches none of the files, and is left as it is.')
    return None
