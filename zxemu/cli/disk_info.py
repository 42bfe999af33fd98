"""What `zxemu info` says of a disk."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from zxemu.formats.disk.contents import Disk, Oddity, Place, Sector, System, Track
from zxemu.formats.disk.files import DiskFile
from zxemu.formats.disk.filing import FILING_SYSTEMS, catalogue
from zxemu.formats.disk.plus3dos import has_boot_sector
from zxemu.formats.disk.surface import claimed_bytes
from zxemu.formats.tape.header import Kind
from zxemu.formats.text import count_of

_ODDITIES = {
    Oddity.DELETED: "deleted data",
    Oddity.BAD_DATA_CRC: "a CRC error in the data",
    Oddity.BAD_ID_CRC: "a CRC error in the ID",
    Oddity.NO_DATA: "no data",
}


def disk_facts(disk: Disk) -> dict[str, Any]:
    shapes = Counter(_shape(track) for track in disk.tracks.values() if track.sectors)
    oddities = Counter(
        oddity
        for place, track in disk.tracks.items()
        for sector in track.sectors
        for oddity in _oddities(sector, track, place)
    )
    found = catalogue(disk)
    return {
        "cylinders": disk.cylinders,
        "sides": disk.sides,
        "tracks": [
            {"count": count, "sectors": sectors, "sector_bytes": [*sizes], "first_id": first_id}
            for (sectors, sizes, first_id), count in shapes.most_common()
        ],
        "oddities": dict(oddities),
        "boot_sector": disk.system == System.PLUS_3 and has_boot_sector(disk),
        "filing_system": FILING_SYSTEMS[disk.system].title if found else None,
        "label": found.label if found else "",
        "free_bytes": found.free_bytes if found else 0,
        "files": [_file_facts(file) for file in found.files] if found else [],
    }


def _shape(track: Track) -> tuple[int, tuple[int, ...], int]:
    sizes = sorted({claimed_bytes(sector.id.size_code) for sector in track.sectors})
    return len(track.sectors), tuple(sizes), min(sector.id.number for sector in track.sectors)


def _oddities(sector: Sector, track: Track, place: Place) -> Iterator[str]:
    yield from (text for oddity, text in _ODDITIES.items() if oddity in sector.oddities)
    if len(sector.readings) > 1:
        yield "weak data"
    if sector.id.cylinder != place.cylinder or sector.id.side not in (0, place.side):
        yield "another track's ID"
    if sum(other.id == sector.id for other in track.sectors) > 1:
        yield "a repeated ID"
    if any(len(data) not in (0, claimed_bytes(sector.id.size_code)) for data in sector.readings):
        yield "a false size"


def _file_facts(file: DiskFile) -> dict[str, Any]:
    facts = {"name": file.name, "bytes": len(file.data), "whole": file.is_whole}
    if not (header := file.header):
        return facts | {"description": ""}
    description = Kind(header.kind).name.replace("_", " ").capitalize()
    if header.kind == Kind.CODE:
        description += f" at {header.parameter1}"
    elif header.autostart is not None:
        description += f", LINE {header.autostart}"
    if file.surplus_bytes:
        description += f", and {file.surplus_bytes} bytes more for its own loader"
    return facts | {"description": description, "header": asdict(header) | {"name": header.title}}


def disk_lines(facts: dict[str, Any]) -> Iterator[str]:
    yield f"Size:    {count_of(facts['cylinders'], 'cylinder')}, {count_of(facts['sides'], 'side')}"
    for shape in facts["tracks"]:
        sizes = " or ".join(map(str, shape["sector_bytes"]))
        sectors = f"{count_of(shape['sectors'], 'sector')} of {sizes} bytes"
        yield f"Tracks:  {shape['count']} with {sectors}, numbered from {shape['first_id']}"
    for oddity, count in facts["oddities"].items():
        yield f"Oddity:  {count_of(count, 'sector')} with {oddity}"
    if facts["boot_sector"]:
        yield "Starts:  from its boot sector"
    if facts["label"]:
        yield f"Label:   {facts['label']}"
    if not facts["filing_system"]:
        yield "Files:   it has no catalogue"
        return
    free = f"{facts['free_bytes'] // 1024}K free"
    yield f"Files:   {len(facts['files'])} in {facts['filing_system']}, with {free}"
    for file in facts["files"]:
        damage = "" if file["whole"] else " (part of it cannot be read)"
        yield f"  {file['name']:<14}{file['bytes']:>7}  {file['description']}{damage}".rstrip()
