"""Doing the work of a ROM's tape routine, once its trap is sprung.

The code there is checked by its CRC-32 first, since another ROM or RAM may be paged in.
"""

import zlib
from typing import Literal

from zxemu.board.board import Board
from zxemu.board.devices.deck import Deck
from zxemu.core.computer import NO_ADDRESS
from zxemu.firmware.named_files import is_ahead, tape_named
from zxemu.firmware.tape_routines import Site, TapeRoutines
from zxemu.formats.tape.blocks import DataBlock, Zx8xBlock
from zxemu.formats.tape.header import checksum, with_flag_and_checksum
from zxemu.formats.tape.zx8x import LAYOUTS, split_name

_CARRY = 0x01
_ANY_NAME = 0x8000  # in DE, where the ZX81's LOAD otherwise has the address of the name
_RETRY_TSTATES = 350_000  # the ZX80 and ZX81 come to their traps in a loop
_ZX8X_LEAD_COUNT = 0x12CB  # in DE, as SAVE starts its five seconds of silence


class StandIn:
    def __init__(self, board: Board, routines: TapeRoutines, site: Site, is_fast: bool) -> None:
        self._board, self._image, self._site, self._is_fast = board, routines.image, site, is_fast

    @property
    def _deck(self) -> Deck:
        return self._board.device(Deck)

    def load(self) -> None:
        if self._image:
            self._load_zx8x(self._image)
        elif self._is_at_site() and (block := self._deck.take_rom_block(DataBlock)):
            self._load_spectrum(block.data)

    def save(self) -> None:
        if not self._is_at_site():
            return
        if not self._image:
            self._save_spectrum()
        elif self._board.z.de == _ZX8X_LEAD_COUNT:
            self._save_zx8x(self._image)

    def _is_at_site(self) -> bool:
        site = self._site
        return zlib.crc32(self._board.read_bytes(site.code.start, len(site.code))) == site.crc

    def _leave(self) -> None:
        self._board.z.pc = self._site.resume_at
        if self._site.caller != NO_ADDRESS:
            self._board.z.sp = (self._board.z.sp + 2) & 0xFFFF

    def _load_spectrum(self, data: bytes) -> None:
        """LD-BYTES: the flag is in A', and carry' says load rather than verify."""
        z = self._board.z
        has_flag = not z.af_ & 0x40  # the ROM skips the flag test when D is FF
        matches = not has_flag or data[:1] == bytes([z.af_ >> 8])
        body = data[has_flag:][: z.de] if matches else b""
        if z.af_ & _CARRY:
            self._board.write_bytes(z.ix, body)
        else:
            stored = self._board.read_bytes(z.ix, len(body))
            pairs = enumerate(zip(body, stored, strict=True))
            body = body[: next((index for index, (a, b) in pairs if a != b), len(body))]
        is_whole = matches and len(body) == z.de and len(data) > has_flag + len(body)
        heard = data[: has_flag + len(body) + is_whole]
        z.ix, z.de = (z.ix + len(body)) & 0xFFFF, z.de - len(body)
        z.a = checksum(heard) if heard else 0
        z.hl = z.a << 8 | (heard[-1] if heard else 0)
        z.bc = 0xB001
        z.f = 0x93 if is_whole and z.a == 0 else 0x02  # as the closing CP 1 leaves them
        self._leave()

    def _save_spectrum(self) -> None:
        """SA-BYTES has the flag in A', and has counted it into IX and DE."""
        z = self._board.z
        body = self._board.read_bytes(z.ix + 1, (z.de - 1) & 0xFFFF)
        block = DataBlock(with_flag_and_checksum(z.af_ >> 8, body))
        if self._is_fast:
            z.ix, z.de, z.f = (z.ix + len(body) + 2) & 0xFFFF, 0xFFFF, z.f | _CARRY
            self._leave()
        self._deck.receive(block)

    def _load_zx8x(self, model: str) -> None:
        z = self._board.z
        is_loading = self._is_at_site()
        if is_loading and model == "zx81" and not z.de & _ANY_NAME:
            self._insert_named_file(split_name(self._board.read_bytes(z.de, 127))[0])
        block = self._deck.take_rom_block(Zx8xBlock) if is_loading and self._is_fast else None
        if not block:
            z.load_trap_armed_at = z.t + _RETRY_TSTATES
            return
        takes_any = model == "zx80" or z.de & _ANY_NAME or not block.name
        is_named = takes_any or self._board.read_bytes(z.de, len(block.name)) == block.name
        if block.model == model and is_named:
            self._board.write_bytes(LAYOUTS[model].origin, block.data)
            self._leave()

    def _insert_named_file(self, name: bytes) -> None:
        """Change tapes if the rest of this one would not answer to the name."""
        deck = self._deck
        if deck.file is None or is_ahead(name, deck.tape, deck.position):
            return
        if found := tape_named(name, deck.file):
            deck.insert(*found)

    def _save_zx8x(self, model: Literal["zx80", "zx81"]) -> None:
        """SAVE writes memory from the system variables to the end of the variables."""
        board, layout = self._board, LAYOUTS[model]
        length = board.read_word(layout.origin + layout.end_pointer) - layout.origin
        image = board.read_bytes(layout.origin, max(length, 0))
        name = split_name(board.read_bytes(board.z.hl, 127))[0] if model == "zx81" else b""
        if self._is_fast:
            self._leave()
        self._deck.receive(Zx8xBlock(image, name, model))
