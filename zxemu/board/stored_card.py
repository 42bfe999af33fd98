"""A card's image in a state file. docs/state-file.md describes it.

It is whole but for the system's files, which like ROMs are only named.
"""

import hashlib
from typing import Any

import numpy as np

from zxemu.board.sections import Section, require
from zxemu.formats.card.building import LARGEST_CARD_BYTES
from zxemu.formats.card.image import SECTOR_BYTES, CardImage, Extent, units_for
from zxemu.formats.snapshot.packing import pack, pack_array, unpack, unpack_array
from zxemu.media.next_catalogue import system_paths
from zxemu.media.next_system import load_system_files


def pack_card(image: CardImage, has_system: bool) -> Section:
    extents, own_data, paths = [], [], system_paths()
    for first_sector, data in image.extents:
        sha256 = hashlib.sha256(data).hexdigest() if has_system else ""
        if sha256 in paths:
            extents.append([first_sector, sha256])
        else:
            extents.append([first_sector, len(data)])
            own_data.append(data)
    numbers = sorted(image.written)
    return {
        "sectors": image.sector_count,
        "extents": extents,
        "data": pack(b"".join(own_data)),
        "written_sectors": pack_array(np.array(numbers, np.uint32)),
        "written_data": pack(b"".join(image.written[number] for number in numbers)),
    }


def unpack_card(section: Any, rom_folder: str | None) -> CardImage:
    """Raises ValueError, TypeError or KeyError."""
    count = section["sectors"]
    is_possible = isinstance(count, int) and 1024 <= count <= LARGEST_CARD_BYTES // SECTOR_BYTES
    require(is_possible, "its card has no possible size")
    own_data = unpack(section["data"], count * SECTOR_BYTES)
    extents, start, free_sector, paths = [], 0, 0, system_paths()
    for first_sector, source in section["extents"]:
        if isinstance(source, str):
            require(source in paths, "its card has a system file that is unknown")
            data = load_system_files(rom_folder)[paths[source][0]]
        else:
            data, start = own_data[start : start + source], start + source
            require(len(data) == source, "its card is cut off")
        require(isinstance(first_sector, int) and free_sector <= first_sector < count)
        extents.append(Extent(first_sector, data))
        free_sector = first_sector + units_for(len(data), SECTOR_BYTES)
    image = CardImage(count, extents)
    numbers = unpack_array(section["written_sectors"], np.uint32, count).tolist()
    written = unpack(section["written_data"], len(numbers) * SECTOR_BYTES)
    require(len(written) == len(numbers) * SECTOR_BYTES and max(numbers, default=0) < count)
    for place, number in enumerate(numbers):
        image.written[number] = written[place * SECTOR_BYTES : (place + 1) * SECTOR_BYTES]
    return image
