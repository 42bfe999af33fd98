"""Standing in for the ROMs' tape routines: fast loading, and catching what SAVE sends out.

The core returns at a port access near the start of each routine. The code there is checked by its
CRC-32 first, since another ROM or RAM may be paged in.
"""

import zlib
from dataclasses import dataclass
from typing import Any

from zxemu.board.board import Hardware
from zxemu.core.chips.state import ANY_CALLER, LOADING, SAVING
from zxemu.formats.tape.blocks import DataBlock, Zx8xBlock
from zxemu.formats.tape.header import checksum, with_flag_and_checksum
from zxemu.formats.tape.zx8x import LAYOUTS, split_name
from zxemu.machine.tape import TapeDeck

_CARRY = 0x01
_RETRY_TSTATES = 350_000  # the ZX80 and ZX81 come to their traps in a loop
_ZX8X_LEAD_COUNT = 0x12CB  # in DE, as SAVE starts its five seconds of silence


@dataclass(frozen=True)
class _Site:
    pc: int  # after the IN or OUT
    code: range
    crc: int
    resume_at: int
    caller: int = ANY_CALLER


@dataclass(frozen=True)
class _Routines:
    load: _Site
    fast_save: _Site
    save: _Site  # where a save that is left to run is seen


def _spectrum_routines(shift: int, save_crc: int) -> _Routines:
    def site(pc: int, start: int, end: int, crc: int, resume_at: int) -> _Site:
        return _Site(pc - shift, range(start - shift, end - shift), crc, resume_at - shift)

    return _Routines(
        site(0x0564, 0x0562, 0x056C, 0x368A6610, 0x05E2),
        site(0x04DC, 0x04D8, 0x04EE, save_crc, 0x053E),  # the first pulse of the pilot tone
        site(0x04EE, 0x04D8, 0x04EE, save_crc, 0x053E),  # the sync pulse
    )


_SPECTRUM = _spectrum_routines(0, 0xF8CAB335)
_ZX80_SAVE = _Site(0x01BE, range(0x01B7, 0x01C7), 0x0B10ABED, 0x0283)
_ZX81_SAVE = _Site(0x0F4A, range(0x02FC, 0x030C), 0x7D0B9F07, 0x0207, caller=0x0302)
_ROUTINES = {
    "48k": _SPECTRUM,
    "128k": _SPECTRUM,
    "ts2068": _spectrum_routines(0x045A, 0x60A7792D),  # in the EXROM
    "zx80": _Routines(
        _Site(0x020E, range(0x0207, 0x0217), 0xD0132FC2, 0x0283), _ZX80_SAVE, _ZX80_SAVE
    ),
    "zx81": _Routines(
        _Site(0x0354, range(0x0347, 0x0357), 0x7AFFD676, 0x0207, caller=0x034A),
        _ZX81_SAVE,
        _ZX81_SAVE,
    ),
}


class TapeTraps:
    def __init__(self, hardware: Hardware[Any], deck: TapeDeck, fast: bool) -> None:
        self._hardware, self._z, self._deck, self._fast = hardware, hardware.z, deck, fast
        routines = _ROUTINES[hardware.spec.dialect]
        self._load, self._save = routines.load, routines.fast_save if fast else routines.save

    def arm(self) -> None:
        load, save = self._z.traps[LOADING], self._z.traps[SAVING]
        load.pc, load.caller = self._load.pc if self._fast else -1, self._load.caller
        save.pc, save.caller = self._save.pc, self._save.caller

    def load(self) -> None:
        if self._hardware.spec.family.name == "zx8x":
            self._load_zx8x()
        elif self._is_at(self._load) and (block := self._deck._take_rom_block(DataBlock)):
            self._load_spectrum(block.data)

    def save(self) -> None:
        if not self._is_at(self._save):
            return
        if self._hardware.spec.family.name == "spectrum":
            self._save_spectrum()
        elif self._z.de == _ZX8X_LEAD_COUNT:
            self._save_zx8x()

    def _is_at(self, site: _Site) -> bool:
        return zlib.crc32(self._hardware.read_bytes(site.code.start, len(site.code))) == site.crc

    def _leave(self, site: _Site) -> None:
        self._z.pc = site.resume_at
        if site.caller != ANY_CALLER:
            self._z.sp = (self._z.sp + 2) & 0xFFFF

    def _load_spectrum(self, data: bytes) -> None:
        """LD-BYTES: the flag is in A', and carry' says load rather than verify."""
        z = self._z
        has_flag = not z.af_ & 0x40  # the ROM skips the flag test when D is FF
        matches = not has_flag or data[:1] == bytes([z.af_ >> 8])
        body = data[has_flag:][: z.de] if matches else b""
        if z.af_ & _CARRY:
            self._hardware.write_bytes(z.ix, body)
        else:
            stored = self._hardware.read_bytes(z.ix, len(body))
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
        z = self._z
        body = self._hardware.read_bytes(z.ix + 1, (z.de - 1) & 0xFFFF)
        block = DataBlock(with_flag_and_checksum(z.af_ >> 8, body))
        if self._fast:
            z.ix, z.de, z.f = (z.ix + len(body) + 2) & 0xFFFF, 0xFFFF, z.f | _CARRY
            self._leave(self._save)
        self._deck._receive(block)

    def _load_zx8x(self) -> None:
        z, model = self._z, self._hardware.spec.dialect
        block = self._deck._take_rom_block(Zx8xBlock) if self._is_at(self._load) else None
        if not block:
            z.traps[LOADING].armed_at = z.t + _RETRY_TSTATES
            return
        # The ZX81 has the address of the name in DE, with bit 15 set for any name.
        takes_any = model == "zx80" or z.de & 0x8000 or not block.name
        is_named = takes_any or self._hardware.read_bytes(z.de, len(block.name)) == block.name
        if block.model == model and is_named:
            self._hardware.write_bytes(LAYOUTS[model].origin, block.data)
            self._leave(self._load)

    def _save_zx8x(self) -> None:
        block = _zx8x_program(self._hardware, self._hardware.read_bytes(self._z.hl, 127))
        if self._fast:
            self._leave(self._save)
        self._deck._receive(block)


def _zx8x_program(hardware: Hardware[Any], name: bytes) -> Zx8xBlock:
    """What SAVE writes: memory from the system variables to the end of the variables."""
    model: Any = hardware.spec.dialect
    layout = LAYOUTS[model]
    length = hardware.read_word(layout.origin + layout.end_pointer) - layout.origin
    image = hardware.read_bytes(layout.origin, max(length, 0))
    return Zx8xBlock(image, split_name(name)[0] if model == "zx81" else b"", model)
