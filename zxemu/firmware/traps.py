"""Standing in for the ROMs' tape routines: fast loading, and catching what SAVE sends out.

The core returns at a port access near the start of each routine. The code there is checked by its
CRC-32 first, since another ROM or RAM may be paged in.
"""

import zlib
from dataclasses import dataclass
from typing import Literal

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.devices.deck import Deck
from zxemu.board.sections import TIME, Field, Section
from zxemu.core.computer import LOADING, NO_ADDRESS, SAVING
from zxemu.firmware.named_files import is_ahead, tape_named
from zxemu.formats.tape.blocks import DataBlock, Zx8xBlock
from zxemu.formats.tape.header import checksum, with_flag_and_checksum
from zxemu.formats.tape.zx8x import LAYOUTS, split_name

_CARRY = 0x01
_ANY_NAME = 0x8000  # in DE, where the ZX81's LOAD otherwise has the address of the name
_RETRY_TSTATES = 350_000  # the ZX80 and ZX81 come to their traps in a loop
_ZX8X_LEAD_COUNT = 0x12CB  # in DE, as SAVE starts its five seconds of silence


@dataclass(frozen=True)
class Site:
    pc: int  # after the IN or OUT
    code: range
    crc: int
    resume_at: int
    caller: int = NO_ADDRESS


@dataclass(frozen=True)
class TapeRoutines:
    load: Site
    fast_save: Site
    save: Site  # where a save that is left to run is seen
    image: Literal["zx80", "zx81"] | None = None  # what they load, if not a Spectrum's blocks


def spectrum_routines(shift: int, save_crc: int) -> TapeRoutines:
    """The 48K's, or a copy of them that lies `shift` bytes lower."""

    def site(pc: int, start: int, end: int, crc: int, resume_at: int) -> Site:
        return Site(pc - shift, range(start - shift, end - shift), crc, resume_at - shift)

    return TapeRoutines(
        site(0x0564, 0x0562, 0x056C, 0x368A6610, 0x05E2),
        site(0x04DC, 0x04D8, 0x04EE, save_crc, 0x053E),  # the first pulse of the pilot tone
        site(0x04EE, 0x04D8, 0x04EE, save_crc, 0x053E),  # the sync pulse
    )


class TapeTraps(Device[Board]):
    name = "tape-traps"
    layout = {"load_retry_at": Field("load_trap_armed_at", TIME)}

    def __init__(self, board: Board, routines: TapeRoutines) -> None:
        super().__init__(board)
        self._routines = routines
        self.set_fast(True)

    def set_fast(self, is_fast: bool) -> None:
        self.is_fast = is_fast
        self._load = self._routines.load
        self._save = self._routines.fast_save if is_fast else self._routines.save
        load, save = self.board.z.traps
        hears_load = is_fast or self._routines.image == "zx81"  # which may name another file
        load.pc, load.caller = self._load.pc if hears_load else NO_ADDRESS, self._load.caller
        save.pc, save.caller = self._save.pc, self._save.caller

    def save(self) -> Section:
        return {"fast": self.is_fast} | super().save()

    def load(self, section: Section) -> None:
        super().load(section)
        self.set_fast(bool(section["fast"]))

    def serve(self) -> None:
        for number, act in ((LOADING, self._stand_in_for_load), (SAVING, self._hear_save)):
            if (trap := self.board.z.traps[number]).is_sprung:
                trap.is_sprung = 0
                act()

    @property
    def _deck(self) -> Deck:
        return self.board.device(Deck)

    def _stand_in_for_load(self) -> None:
        if self._routines.image:
            self._load_zx8x(self._routines.image)
        elif self._is_at(self._load) and (block := self._deck.take_rom_block(DataBlock)):
            self._load_spectrum(block.data)

    def _hear_save(self) -> None:
        if not self._is_at(self._save):
            return
        if not self._routines.image:
            self._save_spectrum()
        elif self.board.z.de == _ZX8X_LEAD_COUNT:
            self._save_zx8x(self._routines.image)

    def _is_at(self, site: Site) -> bool:
        return zlib.crc32(self.board.read_bytes(site.code.start, len(site.code))) == site.crc

    def _leave(self, site: Site) -> None:
        self.board.z.pc = site.resume_at
        if site.caller != NO_ADDRESS:
            self.board.z.sp = (self.board.z.sp + 2) & 0xFFFF

    def _load_spectrum(self, data: bytes) -> None:
        """LD-BYTES: the flag is in A', and carry' says load rather than verify."""
        z = self.board.z
        has_flag = not z.af_ & 0x40  # the ROM skips the flag test when D is FF
        matches = not has_flag or data[:1] == bytes([z.af_ >> 8])
        body = data[has_flag:][: z.de] if matches else b""
        if z.af_ & _CARRY:
            self.board.write_bytes(z.ix, body)
        else:
            stored = self.board.read_bytes(z.ix, len(body))
            pairs = enumerate(zip(body, stored, strict=True))
            body = body[: next((index for index, (a, b) in pairs if a != b), len(body))]
        is_whole = matches and len(body) == z.de and len(data) > has_flag + len(body)
        heard = data[: has_flag + len(body) + is_whole]
        z.ix, z.de = (z.ix + len(body)) & 0xFFFF, z.de - len(body)
        z.a = checksum(heard) if heard else 0
        z.hl = z.a << 8 | (heard[-1] if heard else 0)
        z.bc = 0xB001
        z.f = 0x93 if is_whole and z.a == 0 else 0x02  # as the closing CP 1 leaves them
        self._leave(self._load)

    def _save_spectrum(self) -> None:
        """SA-BYTES has the flag in A', and has counted it into IX and DE."""
        z = self.board.z
        body = self.board.read_bytes(z.ix + 1, (z.de - 1) & 0xFFFF)
        block = DataBlock(with_flag_and_checksum(z.af_ >> 8, body))
        if self.is_fast:
            z.ix, z.de, z.f = (z.ix + len(body) + 2) & 0xFFFF, 0xFFFF, z.f | _CARRY
            self._leave(self._save)
        self._deck.receive(block)

    def _load_zx8x(self, model: str) -> None:
        z = self.board.z
        is_loading = self._is_at(self._load)
        if is_loading and model == "zx81" and not z.de & _ANY_NAME:
            self._insert_named_file(split_name(self.board.read_bytes(z.de, 127))[0])
        block = self._deck.take_rom_block(Zx8xBlock) if is_loading and self.is_fast else None
        if not block:
            z.load_trap_armed_at = z.t + _RETRY_TSTATES
            return
        takes_any = model == "zx80" or z.de & _ANY_NAME or not block.name
        is_named = takes_any or self.board.read_bytes(z.de, len(block.name)) == block.name
        if block.model == model and is_named:
            self.board.write_bytes(LAYOUTS[model].origin, block.data)
            self._leave(self._load)

    def _insert_named_file(self, name: bytes) -> None:
        """Change tapes if the rest of this one would not answer to the name."""
        deck = self._deck
        if deck.file is None or is_ahead(name, deck.tape, deck.position):
            return
        if found := tape_named(name, deck.file):
            deck.insert(*found)

    def _save_zx8x(self, model: Literal["zx80", "zx81"]) -> None:
        """SAVE writes memory from the system variables to the end of the variables."""
        board, layout = self.board, LAYOUTS[model]
        length = board.read_word(layout.origin + layout.end_pointer) - layout.origin
        image = board.read_bytes(layout.origin, max(length, 0))
        name = split_name(board.read_bytes(board.z.hl, 127))[0] if model == "zx81" else b""
        if self.is_fast:
            self._leave(self._save)
        self._deck.receive(Zx8xBlock(image, name, model))
