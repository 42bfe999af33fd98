"""`zxemu info`: what a file holds."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic

import click

from zxemu.cli.disk_info import disk_facts, disk_lines
from zxemu.formats.content import (
    CARTRIDGE,
    CODE,
    DISK,
    LISTING,
    NEXT_PROGRAM,
    REPLAY,
    SCREEN,
    SNAPSHOT,
    TAPE,
    C,
    Code,
    ContentKind,
    Listing,
    NextProgram,
    ScreenDump,
)
from zxemu.formats.reading import Opened, read
from zxemu.formats.registry import kind_of
from zxemu.formats.replay.contents import Replay
from zxemu.formats.snapshot.addons import has_ay
from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.tape.blocks import TAPE_HZ
from zxemu.formats.tape.contents import DataBlock, Header, Tape, Zx8xBlock
from zxemu.formats.tape.rom_blocks import rom_block_at
from zxemu.formats.tape.steering import route
from zxemu.formats.text import count_of, printable
from zxemu.launch.audition.casting import foresee
from zxemu.models import MODELS, Paging
from zxemu.terminal import harmless

Facts = dict[str, Any]

_USUAL_FRAME_HZ = 50
_PORTS = {
    Paging.NONE: (),
    Paging.SINCLAIR_128: ("7ffd",),
    Paging.AMSTRAD: ("7ffd", "1ffd"),
    Paging.TIMEX: ("f4", "ff"),
    Paging.NEXT: (),  # they are in its own sections
}
_REGISTER_ROWS = (
    ("af", "bc", "de", "hl", "ix", "iy"),
    ("af_", "bc_", "de_", "hl_", "sp", "pc"),
)


@dataclass(frozen=True)
class _Description(Generic[C]):
    """Of one kind of content. The table is at the end of this file."""

    kind: ContentKind[C]
    facts: Callable[[C], Facts]
    lines: Callable[[Facts], Iterator[str]]


@click.command("info")
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print the facts as JSON.")
@click.option("--model", help="Which version to take from a zip file that has several.")
def command(file: str, as_json: bool, model: str | None) -> None:
    """Describe FILE: its format, the model it is for, and its blocks, files or registers."""
    opened = read(file, model)
    description = next(each for each in _DESCRIPTIONS if each.kind == kind_of(opened.content))
    facts = _file_facts(opened, Path(file)) | description.facts(opened.content)
    lines = [*_file_lines(facts), *description.lines(facts)]
    click.echo(json.dumps(facts, indent=2) if as_json else harmless("\n".join(lines)))


def _file_facts(opened: Opened, path: Path) -> Facts:
    verdict, reason = foresee(opened, path)
    setup, notes = verdict.setup, [*opened.notes, *verdict.complaints]
    facts: Facts = {"file": opened.name, "format": opened.format, "sha256": opened.sha256}
    facts |= {"model": setup.model, "model_reason": reason, "notes": notes}
    if isinstance(opened.content, Tape):
        facts |= {"ram_k": setup.ram_k or MODELS[setup.model].ram_k, "addons": list(setup.addons)}
        facts |= {"usr0": setup.manner.usr0}
    return facts | {"kind": kind_of(opened.content).name}


def _size_facts(content: ScreenDump | Listing) -> Facts:
    return {"bytes": len(content.data)}


def _code_facts(code: Code) -> Facts:
    segments = [{"address": address, "bytes": len(data)} for address, data in code.segments]
    return {"entry": code.entry, "segments": segments}


def _next_program_facts(program: NextProgram) -> Facts:
    return {name: value for name, value in program._asdict().items() if name != "data"}


def _tape_facts(tape: Tape) -> Facts:
    starts = tape.start_tstates
    blocks = []
    for index, block in enumerate(tape.blocks):
        seconds = round((starts[index + 1] - starts[index]) / TAPE_HZ, 3)
        facts: Facts = {"index": index, "description": block.description, "seconds": seconds}
        loadable = (rom_block_at(tape.blocks, index) or [block])[0]
        if isinstance(loadable, DataBlock | Zx8xBlock):
            facts["bytes"] = len(loadable.data)
        if isinstance(loadable, DataBlock) and (header := Header.parse(loadable.data)):
            facts["header"] = asdict(header) | {"name": header.title}
        blocks.append(facts)
    played = sum(starts[index + 1] - starts[index] for index in route(tape.blocks))
    return {"seconds": round(played / TAPE_HZ, 3), "blocks": blocks}


def _snapshot_facts(snapshot: Snapshot) -> Facts:
    model = MODELS[snapshot.model]
    ports = {
        "fe": snapshot.port_fe, "7ffd": snapshot.port_7ffd, "1ffd": snapshot.port_1ffd,
        "f4": snapshot.port_f4, "ff": snapshot.port_ff,
    }  # fmt: skip
    fitted = ("fe", *_PORTS[model.paging]) if model.ula else ()
    facts = {
        "registers": asdict(snapshot.registers),
        "ram_k": sum(map(len, snapshot.banks.values())) >> 10,
        "frame_tstates": snapshot.frame_tstates,
        "ports": {port: ports[port] for port in fitted},
        "addons": list(snapshot.addons),
        **_cartridge_facts(snapshot.cartridge),
    }
    return facts | ({"ay": list(snapshot.ay_registers)} if has_ay(snapshot) else {})


def _replay_facts(replay: Replay) -> Facts:
    snapshots = sum(stretch.snapshot is not None for stretch in replay.stretches)
    return {"creator": replay.creator, "frames": replay.frame_count, "snapshots": snapshots}


def _cartridge_facts(cartridge: Cartridge) -> Facts:
    chunks = [
        {"bank": bank, "chunk": number, "writable": chunk.writable}
        for bank, chunks in vars(cartridge).items()
        for number, chunk in sorted(chunks.items())
    ]
    return {"chunks": chunks}


def _file_lines(facts: Facts) -> Iterator[str]:
    yield f"File:    {printable(facts['file'])}"
    yield f"Format:  {facts['format']} ({facts['kind']})"
    yield f"Model:   {facts['model']}, because {facts['model_reason']}"
    yield from (f"Note:    {note}" for note in facts["notes"])


def _size_lines(facts: Facts) -> Iterator[str]:
    yield f"Size:    {facts['bytes']} bytes"


def _code_lines(facts: Facts) -> Iterator[str]:
    yield f"Entry:   {facts['entry']:04X}"
    for segment in facts["segments"]:
        yield f"Code:    {segment['bytes']} bytes at {segment['address']:04X}"


def _next_program_lines(facts: Facts) -> Iterator[str]:
    yield f"Version: {facts['version']}"
    yield f"Needs:   {facts['ram_k']}K of RAM, and core {facts['core_version']} or later"
    yield f"Screen:  {', '.join(facts['screens']) or 'none'}"
    yield f"Banks:   {' '.join(map(str, facts['banks'])) or 'none'}"
    entry = f"{facts['pc']:04X}, with SP {facts['sp']:04X} and bank {facts['entry_bank']} at C000"
    yield f"Entry:   {entry if facts['pc'] else 'none: it is only loaded'}"
    if facts["extra_bytes"] or facts["keeps_file_open"]:
        state = "stays open" if facts["keeps_file_open"] else "is closed"
        yield f"Extra:   {count_of(facts['extra_bytes'], 'byte')} follow, and the file {state}"


def _tape_lines(facts: Facts) -> Iterator[str]:
    minutes, seconds = divmod(round(facts["seconds"]), 60)
    yield f"Length:  {minutes}:{seconds:02}"
    yield from (f"{block['index']:5}  {block['description']}" for block in facts["blocks"])


def _replay_lines(facts: Facts) -> Iterator[str]:
    minutes, seconds = divmod(round(facts["frames"] / _USUAL_FRAME_HZ), 60)
    yield f"Creator: {printable(facts['creator'])}"
    yield f"Length:  {count_of(facts['frames'], 'frame')}, about {minutes}:{seconds:02}"
    yield f"Holds:   {count_of(facts['snapshots'], 'snapshot')}"


def _cartridge_lines(facts: Facts) -> Iterator[str]:
    for chunk in facts["chunks"]:
        memory = "RAM" if chunk["writable"] else "ROM"
        yield f"{chunk['bank'].upper() + ':':<9}8K of {memory} at {chunk['chunk'] << 13:04X}"


def _snapshot_lines(facts: Facts) -> Iterator[str]:
    cpu = facts["registers"]
    yield f"RAM:     {facts['ram_k']}K"
    if facts["model"] != "next" or facts["frame_tstates"]:  # its own is in its sections
        yield f"Time:    T-state {facts['frame_tstates']} of the frame"
    if facts["ports"]:
        yield "Ports:   " + "  ".join(f"{p}={n:02X}".upper() for p, n in facts["ports"].items())
    if facts["addons"]:
        yield "Add-ons: " + ", ".join(facts["addons"])
    if "ay" in facts:
        yield "AY:      " + bytes(facts["ay"]).hex(" ").upper()
    for row in _REGISTER_ROWS:
        yield "  ".join(f"{name:3} {cpu[name]:04X}" for name in row).upper().replace("_", "'")
    state = f"IM {cpu['im']}  IFF1 {cpu['iff1']:d}  IFF2 {cpu['iff2']:d}"
    yield f"I   {cpu['i']:02X}    R   {cpu['r']:02X}    {state}" + "  halted" * cpu["halted"]
    yield from _cartridge_lines(facts)


_DESCRIPTIONS: tuple[_Description[Any], ...] = (
    _Description(TAPE, _tape_facts, _tape_lines),
    _Description(SNAPSHOT, _snapshot_facts, _snapshot_lines),
    _Description(DISK, disk_facts, disk_lines),
    _Description(REPLAY, _replay_facts, _replay_lines),
    _Description(CARTRIDGE, _cartridge_facts, _cartridge_lines),
    _Description(NEXT_PROGRAM, _next_program_facts, _next_program_lines),
    _Description(CODE, _code_facts, _code_lines),
    _Description(SCREEN, _size_facts, _size_lines),
    _Description(LISTING, _size_facts, _size_lines),
)
