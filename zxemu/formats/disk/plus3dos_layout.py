"""Where +3DOS finds a disk's blocks. The first track says which of its formats the disk has."""

from typing import NamedTuple

from zxemu.formats.disk.contents import MOST_CYLINDERS, MOST_SECTORS, Disk, Place
from zxemu.formats.disk.surface import claimed_bytes, sector_data, with_sector_data

ENTRY_BYTES = 32
_MOST_ENTRIES = 512
_BLOCK_SIZES = (1024, 2048, 4096)
_ONE_SIDE, _ALTERNATE_SIDES, _SUCCESSIVE_SIDES = range(3)
_END_OF_FILE = b"\x1a"


class Layout(NamedTuple):
    """The defaults are the +3's own format."""

    first_number: int = 1  # of a track's sectors
    sidedness: int = _ONE_SIDE
    cylinders: int = 40
    track_sectors: int = 9
    sector_bytes: int = 512
    reserved_tracks: int = 1
    block_bytes: int = 1024
    directory_blocks: int = 2

    @property
    def blocks(self) -> int:
        tracks = self.cylinders * (1 if self.sidedness == _ONE_SIDE else 2) - self.reserved_tracks
        return tracks * self.track_sectors * self.sector_bytes // self.block_bytes

    @property
    def blocks_in_entry(self) -> int:
        return 16 if self.blocks <= 256 else 8

    @property
    def pointer_format(self) -> str:
        return "<16B" if self.blocks_in_entry == 16 else "<8H"

    def read(self, disk: Disk, block: int) -> bytes | None:
        size_bytes = self.sector_bytes
        parts = [sector_data(disk.track(at), n, size_bytes) for at, n in self._sectors(block)]
        return b"".join(filter(None, parts)) if block < self.blocks and all(parts) else None

    def write(self, disk: Disk, block: int, data: bytes) -> Disk:
        data, size_bytes = data.ljust(self.block_bytes, _END_OF_FILE), self.sector_bytes
        for index, (place, number) in enumerate(self._sectors(block)):
            disk = with_sector_data(disk, place, number, data[index * size_bytes :][:size_bytes])
        return disk

    def _sectors(self, block: int) -> list[tuple[Place, int]]:
        count = self.block_bytes // self.sector_bytes
        found = (divmod(block * count + index, self.track_sectors) for index in range(count))
        return [(self._place(self.reserved_tracks + t), self.first_number + s) for t, s in found]

    def _place(self, track: int) -> Place:
        if self.sidedness == _ALTERNATE_SIDES:
            return Place(*divmod(track, 2))
        if track < self.cylinders:
            return Place(track, 0)
        return Place(
            2 * self.cylinders - 1 - track, 1
        )  # in along one side, and out along the other


# The Amstrad CPC's two formats are known by the top bits of their sectors' numbers.
_CPC_LAYOUTS = {
    0x40: Layout(first_number=0x41, reserved_tracks=2),
    0xC0: Layout(first_number=0xC1, reserved_tracks=0),
}


def layout_of(disk: Disk) -> Layout | None:
    track = disk.track(Place(0, 0))
    if not track.sectors:
        return None
    first = min(sector.id for sector in track.sectors)
    if cpc := _CPC_LAYOUTS.get(first.number & 0xC0):
        return cpc
    if (sector := sector_data(track, 1, claimed_bytes(first.size_code))) is None:
        return None
    if len(set(sector[:10])) == 1:  # as it was formatted
        return Layout()
    sides, cylinders, sectors, size_code, reserved, block_code, directory_blocks = sector[1:8]
    sizes = (128 << size_code, reserved, 128 << block_code)
    layout = Layout(1, sides & 3, cylinders, sectors, *sizes, directory_blocks)
    return layout if _is_possible(layout) else None


def _is_possible(layout: Layout) -> bool:
    return (
        layout.sidedness <= _SUCCESSIVE_SIDES
        and layout.cylinders <= MOST_CYLINDERS
        and 0 < layout.track_sectors <= MOST_SECTORS
        and layout.sector_bytes <= layout.block_bytes
        and layout.block_bytes in _BLOCK_SIZES
        and 0 < layout.directory_blocks < layout.blocks
        and layout.directory_blocks * layout.block_bytes <= _MOST_ENTRIES * ENTRY_BYTES
    )
