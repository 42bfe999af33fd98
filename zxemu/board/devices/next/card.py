"""The Next's SPI port and the SD card in its slot. What the guest writes goes to a copy."""

import binascii
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from zxemu.board.device import HasRecord
from zxemu.board.devices.next.part import NextPart
from zxemu.board.families.next import NextBoard
from zxemu.board.sections import BYTE, COUNT, FLAG, Field, Section, require
from zxemu.board.stored_card import pack_card, unpack_card
from zxemu.board.wires import Wire
from zxemu.core.chips import sd_card
from zxemu.core.systems.next import spi
from zxemu.core.wiring import Phase
from zxemu.files import FilePath
from zxemu.formats.card.building import build_card
from zxemu.formats.card.fat import Files
from zxemu.formats.card.folder import PROGRAMS_FOLDER, Limits, read_folder
from zxemu.formats.card.image import SECTOR_BYTES, CardImage
from zxemu.formats.card.names import card_path
from zxemu.formats.card.reading import Volume
from zxemu.media.next_system import load_system_files

_SIX_BYTES = (0, (1 << 48) - 1)
# The card's registers, less their CRCs. The CSD's size, in units of 512K, goes between these two.
_CSD_START, _CSD_END = bytes.fromhex("40 0E 00 32 5B 59 00"), bytes.fromhex("7F 80 0A 40 00")
_CID = b"\0ZXzxemu\x10\0\0\0\x01\x01\x41"  # maker, product, revision, serial number and date


class CardSlot(NextPart):
    name = "next-card"
    is_always_saved = True
    state_type = spi.Spi
    state: spi.Spi
    layout = {
        "selected": Field("is_card_selected", FLAG),
        "began_at": Field("began_at", COUNT),
        "arriving": Field("arriving", BYTE),
        "received": Field("received", BYTE),
        "idle": Field("card.is_idle", FLAG),
        "application": Field("card.expects_application_command", FLAG),
        "command": Field("card.command", _SIX_BYTES),
        "command_length": Field("card.command_length", (0, sd_card.COMMAND_BYTES - 1)),
        "reply": Field("card.reply", _SIX_BYTES),
        "reply_length": Field("card.reply_length", (0, sd_card.MOST_REPLY_BYTES)),
        "activity": Field("card.activity", (sd_card.RESTING, sd_card.RECEIVING)),
        "many_blocks": Field("card.has_many_blocks", FLAG),
        "sector": Field("card.sector", (0, 1 << 32)),
        "request": Field("card.request", (sd_card.NOTHING, sd_card.READ_CID)),
        "block": Field("card.block", BYTE),
        "block_length": Field("card.block_length", (0, sd_card.SECTOR_BLOCK_BYTES)),
        "place": Field("card.place", (sd_card.PAUSE_PLACE, sd_card.SECTOR_BLOCK_BYTES)),
    }

    def __init__(self, board: NextBoard) -> None:
        super().__init__(board)
        self.has_system = not board.options.has_own_rom
        self.changed_earlier: frozenset[str] = frozenset()  # before `add` made the image anew
        self.chosen_folder: Path | None = None  # the user's, whose files outrank a program's own
        system = load_system_files(board.options.rom_folder) if self.has_system else {}
        self._hold(_card_with(tuple(system.items())).copy())

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.WRITE, spi.select_device, 0xFF, 0xE7)
        yield Wire(Phase.WRITE, spi.write_data, 0xFF, 0xEB)
        yield Wire(Phase.READ, spi.read_data, 0xFF, 0xEB)

    def reset(self) -> None:
        """The board's firmware leaves the card started and at rest."""
        self.state.buffer[:] = 0
        self.state.arriving = self.state.received = 0xFF
        self._hold(self.image)

    def serve(self) -> None:
        card = self.state.card
        if not (request := card.request):
            return
        card.request = sd_card.NOTHING
        if request == sd_card.WRITE_SECTOR:
            self.image.written[card.sector] = card.block[:SECTOR_BYTES].tobytes()
            card.sector += 1
            return
        if request == sd_card.READ_SECTOR:
            data = self.image.sector(card.sector)
        else:
            size = (self.image.sector_count // 1024 - 1).to_bytes(3)
            data = _with_crc7(_CID if request == sd_card.READ_CID else _CSD_START + size + _CSD_END)
        data += binascii.crc_hqx(data, 0).to_bytes(2)
        card.block[: len(data)] = np.frombuffer(data, np.uint8)

    # Its files

    def add(
        self,
        files: Mapping[str, bytes] | None = None,
        folder: FilePath | None = None,
        at: str = "",
        limits: Limits = PROGRAMS_FOLDER,
    ) -> None:
        """Swap the card for one that also holds a folder's contents and `files`, all under `at`.

        They replace files of the same paths, and `card_path` says how an odd name is spelt. Things
        move, so an operating system that is running must be reset.
        """
        of_folder = {} if folder is None else read_folder(folder, at, limits)
        given: Files = {f"{at}/{path}": data for path, data in (files or {}).items()}
        replaced = {card_path(path).upper() for path in (*of_folder, *given)}
        changed = frozenset(path.upper() for path in self.changed_files()) - replaced
        self._hold(build_card(Volume(self.image).files(), of_folder, given))
        self.changed_earlier = changed

    def changed_files(self) -> dict[str, bytes]:
        """Those that the guest has made or altered."""
        if not (self.image.written or self.changed_earlier):
            return {}
        made = {path.upper(): data for path, data in Volume(self.image.as_made()).files().items()}
        return {
            path: data
            for path, data in Volume(self.image).files().items()
            if data is not None
            and (data != made.get(path.upper()) or path.upper() in self.changed_earlier)
        }

    def take_card_of(self, other: "CardSlot") -> None:
        self.has_system, self.changed_earlier = other.has_system, other.changed_earlier
        self._hold(other.image.copy())

    def _hold(self, image: CardImage) -> None:
        self.image, self.state.card.sector_count = image, image.sector_count

    # Copies

    def fork(self, board: HasRecord) -> Self:
        twin = super().fork(board)
        twin.image = self.image.copy()
        return twin

    def save(self) -> Section:
        return super().save() | {
            "image": pack_card(self.image, self.has_system),
            "system": self.has_system,
            "changed": sorted(self.changed_earlier),
        }

    def load(self, section: Section) -> None:
        super().load(section)
        self._hold(unpack_card(section["image"], self.board.options.rom_folder))
        self.has_system = bool(section["system"])
        self.changed_earlier = frozenset(section["changed"])
        require(all(isinstance(path, str) for path in self.changed_earlier))
        card = self.state.card
        require(card.request != sd_card.WRITE_SECTOR or card.sector < card.sector_count)
        self.serve()


@lru_cache(maxsize=2)
def _card_with(files: tuple[tuple[str, bytes], ...]) -> CardImage:
    return build_card(dict(files))


def _with_crc7(register: bytes) -> bytes:
    remainder = 0
    for byte in register:
        remainder ^= byte
        for _ in range(8):
            remainder = remainder << 1 ^ (0x112 if remainder & 0x80 else 0)
    return register + bytes([remainder | 1])
