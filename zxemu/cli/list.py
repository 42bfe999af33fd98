"""`zxemu list`: the BASIC in a tape, disk, snapshot or listing, as text."""

from typing import NamedTuple

import click

from zxemu.basic import DIALECTS, Dialect, detect_dialect, list_program, listing_model, split_lines
from zxemu.basic.areas import RAM_START, program_and_variables
from zxemu.basic.dialects import UDG_BYTES
from zxemu.basic.lines import contest_length
from zxemu.basic.lister import hex_rows
from zxemu.basic.next_basic import list_next_program
from zxemu.errors import FormatError, UsageError
from zxemu.files import check_is_no_input, check_writable
from zxemu.formats.content import Listing
from zxemu.formats.disk import filing
from zxemu.formats.disk.contents import Disk
from zxemu.formats.faults import concerning
from zxemu.formats.members import host_file
from zxemu.formats.reading import read
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.tape.contents import Program, Tape, programs
from zxemu.formats.text import escaped
from zxemu.launch.building import built_programs
from zxemu.launch.named_code import named_files
from zxemu.media import find_program
from zxemu.models import MODELS, NEXT, find_model
from zxemu.terminal import harmless, say

_CONTEST_LINES = 10
_BASIC_BANKS = (5, 2, 0)
_UDG_POINTER = 0x5C7B


class _Found(NamedTuple):
    saved: Program
    dialect: Dialect
    udgs: bytes | None = None
    is_for_next: bool = False


@click.command("list")
@click.argument("file")
@click.option("--exact", is_flag=True, help="Add what `build` needs to give back the same bytes.")
@click.option("--count", is_flag=True, help="Print each line's number and its 10-Liner length.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="Exit with 1 if a line is longer than this, or there are more than ten.",
)
@click.option("--program", type=int, metavar="N", help="List only the Nth program in the file.")
@click.option("--model", help="Use this machine's BASIC. Default: by the file.")
@click.option("--picture", metavar="F", help="Draw it as the machine lists it, in a PNG file.")
def command(
    file: str,
    exact: bool,
    count: bool,
    limit: int | None,
    program: int | None,
    model: str | None,
    picture: str | None,
) -> None:
    """Print the BASIC program in a tape, a disk, a snapshot or a listing."""
    found = _programs_in(file, model)
    if program is not None:
        if not 1 <= program <= len(found):
            raise UsageError(f"{file}: has no program {program}. Choose from 1 to {len(found)}.")
        found = [found[program - 1]]
    if picture is not None:
        _draw(found, picture, file, model)
    text = f"#model {found[0].dialect.name}\n" if exact and not count else ""
    for entry in found:
        if len(found) > 1 or (exact and not count and entry.saved.name):
            text += f"#program {escaped(entry.saved.name)}".rstrip() + "\n"
        text += _counts(entry) if count else _listing(entry, exact)
    if picture is None or count or exact:
        click.echo(harmless(text).encode(), nl=False)  # UTF-8, whatever the console's code page
    faults = [fault for entry in found for fault in _contest_faults(entry, limit)] if limit else []
    for fault in faults:
        say(f"{file}: {fault}")
    if faults:
        raise SystemExit(1)


def _draw(found: list[_Found], picture: str, file: str, model: str | None) -> None:
    from zxemu.board.png import write_png
    from zxemu.firmware.listing_picture import listing_picture
    from zxemu.machine.machine import Machine, board_of

    check_is_no_input(picture, [host_file(find_program(file)), *named_files(file)])
    check_writable(picture)
    if len({entry.dialect for entry in found}) > 1:
        raise UsageError(f"{file}: has programs for different machines. Choose one with --program.")
    board = board_of(Machine(model or found[0].dialect.name))
    stored = [entry.saved.program for entry in found]
    write_png(picture, listing_picture(board, stored, found[0].udgs))


def _programs_in(file: str, model_name: str | None) -> list[_Found]:
    chosen = DIALECTS[find_model(model_name).dialect] if model_name else None
    found = []
    match content := read(path := find_program(file)).content:
        case Listing(data, name):
            dialect = chosen or DIALECTS[MODELS[listing_model(data, name)].dialect]
            for text, _, _ in built_programs(content, dialect, path):
                saved = Program(text.title or "", text.program, text.variables, text.autostart)
                found.append(_Found(saved, dialect))
        case Tape():
            found = _with_dialects(programs(content))
        case Disk():
            with concerning(file):
                found = _with_dialects(filing.programs(content))
        case Snapshot():
            found = _in_snapshot(content)
    if not found:
        raise FormatError(f"{file}: holds no BASIC program. `zxemu info` shows what it does hold.")
    if chosen and not all(chosen.newline == entry.dialect.newline for entry in found):
        raise UsageError(f"{file}: is not in {chosen.title}. Leave out --model.")
    machine = model_name or (content.model if isinstance(content, Snapshot) else None)
    is_for_next = machine is not None and find_model(machine).family == NEXT
    return [
        entry._replace(dialect=chosen or entry.dialect, is_for_next=is_for_next) for entry in found
    ]


def _with_dialects(saved: list[Program]) -> list[_Found]:
    """A loader shares the dialect of the program that it loads."""
    dialects = [detect_dialect(program.program) for program in saved if not program.model]
    shared = next((name for name in dialects if name != "48k"), "48k")
    return [_Found(program, DIALECTS[program.model or shared]) for program in saved]


def _in_snapshot(snapshot: Snapshot) -> list[_Found]:
    dialect = DIALECTS[MODELS[snapshot.model].dialect]
    ram = b"".join(snapshot.banks.get(bank, b"") for bank in _BASIC_BANKS)
    program, variables = program_and_variables(ram, dialect) or (b"", b"")
    is_basic = any(line.is_whole for line in split_lines(program, dialect))
    saved = Program("", program, variables, None)
    return [_Found(saved, dialect, _udgs(ram) if dialect.is_spectrum else None)] if is_basic else []


def _udgs(ram: bytes) -> bytes | None:
    offset = int.from_bytes(ram[_UDG_POINTER - RAM_START :][:2], "little") - RAM_START
    return ram[offset:][:UDG_BYTES] if 0 <= offset <= len(ram) - UDG_BYTES else None


def _listing(found: _Found, exact: bool) -> str:
    saved, dialect = found.saved, found.dialect
    if found.is_for_next and not exact:
        return list_next_program(saved.program)
    text = list_program(saved.program, dialect, exact)
    if not exact:
        return text
    autostart = "" if saved.autostart is None else f"#autostart {saved.autostart}\n"
    return autostart + text + hex_rows("variables", saved.variables)


def _lengths(found: _Found) -> list[tuple[int, int]]:
    lines = split_lines(found.saved.program, found.dialect)
    return [(line.number, contest_length(line, found.dialect)) for line in lines]


def _counts(found: _Found) -> str:
    return "".join(f"{number} {length}\n" for number, length in _lengths(found))


def _contest_faults(found: _Found, limit: int) -> list[str]:
    lengths = _lengths(found)
    faults = [
        f"line {number} has {length} characters, {length - limit} over the limit of {limit}."
        for number, length in lengths
        if length > limit
    ]
    if len(lengths) > _CONTEST_LINES:
        faults.append(f"there are {len(lengths)} lines, and the limit is {_CONTEST_LINES}.")
    return faults
