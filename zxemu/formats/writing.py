"""Encodes content in the format that a file name asks for."""

import os
from collections.abc import Iterable

from zxemu.errors import UsageError
from zxemu.files import FilePath, read_file, write_file
from zxemu.formats.content import TAPE, Content
from zxemu.formats.faults import concerning, fault
from zxemu.formats.format import WriteOptions
from zxemu.formats.recognising import format_named, recognise
from zxemu.formats.registry import (
    CONVERSIONS,
    FORMATS,
    AnyFormat,
    formats_for,
    kind_of,
    suffixes_of,
)
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.snapshot.memory import check_banks
from zxemu.formats.tape.contents import Block, Tape
from zxemu.models import MODELS

TAPE_SUFFIXES = suffixes_of(formats_for(TAPE))


def encode(content: Content, name: FilePath, *, z80_version: int = 3) -> bytes:
    """The bytes of a file with this name. Warns of what its format loses."""
    if z80_version not in (1, 2, 3):
        raise UsageError(f"There is no version {z80_version} of .z80. Choose 1, 2 or 3.")
    named, kind = format_named(os.fspath(name)), kind_of(content)
    with concerning(os.fspath(name)):
        if not (possible := formats_for(kind)):
            raise fault(kind.advice)
        if named is None or named.write is None or named not in possible:
            raise _wrong_extension(f"a {kind.name}", possible)
        if named.kind != kind:
            content = CONVERSIONS[kind, named.kind](content)
        if isinstance(content, Snapshot):
            _check_fits(content, named)
        return named.write(content, WriteOptions(z80_version))


def append_blocks(file: FilePath, blocks: Iterable[Block]) -> None:
    """Add blocks to the end of a tape file, all at once, creating it if need be."""
    name = os.fspath(file)
    named = format_named(name)
    with concerning(name):
        if named is None or named.extend is None:
            raise _wrong_extension("a recording", (each for each in FORMATS if each.extend))
        old = read_file(file) if os.path.exists(file) else b""
        if old and (found := recognise(old, name)) != named:
            raise fault(
                f"is really a {found.name} file, so nothing was added. Choose another name."
            )
        data = named.extend(old, Tape(blocks))
    write_file(file, data)


def tape_to_bytes(tape: Tape) -> bytes:
    """The tape exactly, block for block, in a form that every later version reads."""
    from zxemu.formats.tape.files.stored_tape import write_stored_tape

    return write_stored_tape(tape)


def tape_from_bytes(data: bytes) -> Tape:
    from zxemu.formats.tape.files.stored_tape import read_stored_tape

    with concerning("the tape in the saved state"):
        return read_stored_tape(data)


def _check_fits(snapshot: Snapshot, named: AnyFormat) -> None:
    check_banks(snapshot)
    model = MODELS[snapshot.model]
    if not named.can_hold(model):
        best = model.family.snapshot_suffixes[0]
        raise fault(f"{named.suffixes[0]} cannot hold a {model.title}. Write a {best} instead.")


def _wrong_extension(what: str, formats: Iterable[AnyFormat]) -> Exception:
    suffixes = " ".join(suffixes_of(formats))
    return fault(f"{what} cannot be written under this name. End it with: {suffixes}")
