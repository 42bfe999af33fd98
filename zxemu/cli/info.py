"""`zxemu info`: what a file holds."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

from zxemu.formats.reading import Listing, Opened, ScreenDump, read
from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.tape.blocks import TAPE_HZ
from zxemu.formats.tape.contents import DataBlock, Header, Tape, Zx8xBlock
from zxemu.formats.tape.rom_blocks import rom_block_at
from zxemu.formats.tape.steering import route
from zxemu.formats.text import printable
from zxemu.launch.choosing import choose_model
from zxemu.models import MODELS, AyPorts, Paging
from zxemu.terminal import harmless

Facts = dict[str, Any]

_PORTS = {
    Paging.NONE: (),
    Paging.SINCLAIR_128: ("7ffd",),
    Paging.AMSTRAD: ("7ffd", "1ffd"),
    Paging.TIMEX: ("f4", "ff"),
}
_REGISTER_ROWS = (
    ("af", "bc", "de", "hl", "ix", "iy"),
    ("af_", "bc_", "de_", "hl_", "sp", "pc"),
)


@click.command("info")
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print the facts as JSON.")
@click.option("--model", help="Which version to take from a zip file that has several.")
def command(file: str, as_json: bool, model: str | None) -> None:
    """Describe FILE: its format, the model it is for, and its blocks or registers."""
    facts = _facts(read(file, model))
    click.echo(json.dumps(facts, indent=2) if as_json else harmless("\n".join(_lines(facts))))


def _facts(opened: Opened) -> Facts:
    model, reason = choose_model(opened)
    facts: Facts = {"file": opened.name, "format": opened.format, "sha256": opened.sha256}
    facts |= {"model": model, "model_reason": reason, "notes": list(opened.notes)}
    match content := opened.content:
        case Tape():
            return facts | {"kind": "tape"} | _tape_facts(content)
        case Snapshot():
            return facts | {"kind": "snapshot"} | _snapshot_facts(content)
        case Cartridge():
            return facts | {"kind": "cartridge", "chunks": _chunks(content)}
        case ScreenDump():
            return facts | {"kind": "screen", "bytes": len(content.data)}
        case Listing():
            return facts | {"kind": "listing", "bytes": len(content.data)}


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
    ports = ("fe", *_PORTS[model.paging]) if model.ula else ()
    facts = {
        "registers": asdict(snapshot.registers),
        "ram_k": sum(map(len, snapshot.banks.values())) >> 10,
        "frame_tstates": snapshot.frame_tstates,
        "ports": {port: getattr(snapshot, f"port_{port}") for port in ports},
        "chunks": _chunks(snapshot.cartridge),
    }
    return facts | ({} if model.ay == AyPorts.NONE else {"ay": list(snapshot.ay_registers)})


def _chunks(cartridge: Cartridge) -> list[Facts]:
    return [
        {"bank": bank, "chunk": number, "writable": chunk.writable}
        for bank, chunks in vars(cartridge).items()
        for number, chunk in sorted(chunks.items())
    ]


def _lines(facts: Facts) -> Iterator[str]:
    yield f"File:    {printable(facts['file'])}"
    yield f"Format:  {facts['format']} ({facts['kind']})"
    yield f"Model:   {facts['model']}, because {facts['model_reason']}"
    yield from (f"Note:    {note}" for note in facts["notes"])
    if "bytes" in facts:
        yield f"Size:    {facts['bytes']} bytes"
    if "blocks" in facts:
        minutes, seconds = divmod(round(facts["seconds"]), 60)
        yield f"Length:  {minutes}:{seconds:02}"
        yield from (f"{block['index']:5}  {block['description']}" for block in facts["blocks"])
    if "registers" in facts:
        yield from _snapshot_lines(facts)
    for chunk in facts.get("chunks", ()):
        memory = "RAM" if chunk["writable"] else "ROM"
        yield f"{chunk['bank'].upper() + ':':<9}8K of {memory} at {chunk['chunk'] << 13:04X}"


def _snapshot_lines(facts: Facts) -> Iterator[str]:
    cpu = facts["registers"]
    yield f"RAM:     {facts['ram_k']}K"
    yield f"Time:    T-state {facts['frame_tstates']} of the frame"
    if facts["ports"]:
        yield "Ports:   " + "  ".join(f"{p}={n:02X}".upper() for p, n in facts["ports"].items())
    if "ay" in facts:
        yield "AY:      " + bytes(facts["ay"]).hex(" ").upper()
    for row in _REGISTER_ROWS:
        yield "  ".join(f"{name:3} {cpu[name]:04X}" for name in row).upper().replace("_", "'")
    state = f"IM {cpu['im']}  IFF1 {cpu['iff1']:d}  IFF2 {cpu['iff2']:d}"
    yield f"I   {cpu['i']:02X}    R   {cpu['r']:02X}    {state}" + "  halted" * cpu["halted"]
