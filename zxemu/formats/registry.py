"""Every file format. Recognising, reading, writing and each list of extensions come from here."""

from collections.abc import Callable, Iterable
from typing import Any

from zxemu.formats import deferred, machine_code, screen
from zxemu.formats.content import (
    CARTRIDGE,
    CODE,
    DISK,
    LISTING,
    NEXT_PROGRAM,
    REPLAY,
    SCREEN,
    SCREEN_BYTES,
    SNAPSHOT,
    TAPE,
    Content,
    ContentKind,
    Listing,
)
from zxemu.formats.format import Format
from zxemu.formats.listing import is_listing
from zxemu.formats.tape import zx8x
from zxemu.formats.tape.files import tap, zx8x_programs
from zxemu.formats.tape.steering import MAX_WAV_BYTES

AnyFormat = Format[Any]
AnyKind = ContentKind[Any]

# Of the formats with no signature, the earlier is tried first.
FORMATS: tuple[AnyFormat, ...] = (
    Format(
        name="tap",
        kind=TAPE,
        suffixes=(".tap",),
        rare_suffixes=(".blk",),
        matcher=tap.is_tap,
        read=lambda data, _: tap.read_tap(data),
        write=lambda tape, _: tap.write_tap(tape),
        extend=tap.extend_tap,
        can_hold=lambda model: ".tap" in model.family.recording_suffixes,
        zip_order=1,
    ),
    Format(
        name="tzx",
        kind=TAPE,
        suffixes=(".tzx",),
        rare_suffixes=(".tsx",),
        signature=b"ZXTape!\x1a",
        read=deferred.read_tzx,
        write=deferred.write_tzx,
        extend=deferred.extend_tzx,
    ),
    Format(
        name="pzx",
        kind=TAPE,
        suffixes=(".pzx",),
        signature=b"PZXT",
        read=deferred.read_pzx,
        write=deferred.write_pzx,
        zip_order=2,
    ),
    Format(
        name="csw",
        kind=TAPE,
        suffixes=(".csw",),
        signature=b"Compressed Square Wave\x1a",
        read=deferred.read_csw,
        write=deferred.write_csw,
        zip_order=6,
    ),
    Format(
        name="wav",
        kind=TAPE,
        suffixes=(".wav",),
        signature=b"RIFF",
        limit_bytes=MAX_WAV_BYTES,
        read=deferred.read_wav,
        write=deferred.write_wav,
        zip_order=7,
    ),
    Format(
        name="szx",
        kind=SNAPSHOT,
        suffixes=(".szx",),
        rare_suffixes=(".zx-state",),
        signature=b"ZXST",
        read=deferred.read_szx,
        write=deferred.write_szx,
        can_hold=lambda model: ".szx" in model.family.snapshot_suffixes,
    ),
    Format(
        name="zxstate",
        kind=SNAPSHOT,
        suffixes=(".zxstate",),
        matcher=deferred.is_zxstate,
        read=deferred.read_zxstate,
        write=deferred.write_zxstate,
        zip_order=1,
    ),
    Format(
        name="dsk",
        kind=DISK,
        suffixes=(".dsk",),
        matcher=lambda data: data.startswith((b"MV - CPC", b"EXTENDED")),
        read=deferred.read_dsk,
        write=deferred.write_dsk,
    ),
    Format(
        name="scl",
        kind=DISK,
        suffixes=(".scl",),
        signature=b"SINCLAIR",
        read=deferred.read_scl,
        write=deferred.write_scl,
        zip_order=2,
    ),
    Format(
        name="rzx",
        kind=REPLAY,
        suffixes=(".rzx",),
        signature=b"RZX!",
        read=deferred.read_rzx,
        write=deferred.write_rzx,
    ),
    Format(
        name="nex",
        kind=NEXT_PROGRAM,
        suffixes=(".nex",),
        signature=b"NextV",
        read=deferred.read_nex,
    ),
    Format(
        name="dck",
        kind=CARTRIDGE,
        suffixes=(".dck",),
        matcher=deferred.is_dck,
        read=deferred.read_dck,
        zip_order=4,
    ),
    Format(
        name="hex",
        kind=CODE,
        suffixes=(".hex", ".ihx"),
        rare_suffixes=(".ihex",),
        matcher=machine_code.is_hex,
        read=lambda data, _: machine_code.read_hex(data),
    ),
    Format(
        name="z80",
        kind=SNAPSHOT,
        suffixes=(".z80",),
        matcher=deferred.is_z80,
        read=deferred.read_z80,
        write=deferred.write_z80,
        can_hold=lambda model: ".z80" in model.family.snapshot_suffixes,
        zip_order=2,
    ),
    Format(
        name="sna",
        kind=SNAPSHOT,
        suffixes=(".sna",),
        rare_suffixes=(".snap", ".snapshot"),
        matcher=deferred.is_sna,
        read=deferred.read_sna,
        write=deferred.write_sna,
        can_hold=lambda model: ".sna" in model.family.snapshot_suffixes,
        zip_order=3,
    ),
    Format(
        name="snx",  # a .sna, whose name says that it is for the Next
        kind=SNAPSHOT,
        suffixes=(".snx",),
        matcher=deferred.is_sna,
        read=deferred.read_snx,
        zip_order=4,
    ),
    Format(
        name="o",
        kind=TAPE,
        suffixes=(".o", ".80"),
        matcher=lambda data: zx8x.is_image(data, "zx80"),
        read=lambda data, _: zx8x_programs.read_o(data),
        write=lambda tape, _: zx8x_programs.write_o(tape),
        can_hold=lambda model: model.dialect == "zx80",
        zip_order=5,
    ),
    Format(
        name="p",
        kind=TAPE,
        suffixes=(".p", ".81"),
        matcher=lambda data: zx8x.is_image(data, "zx81"),
        read=zx8x_programs.read_p,
        write=lambda tape, _: zx8x_programs.write_p(tape),
        can_hold=lambda model: model.dialect == "zx81",
        zip_order=3,
    ),
    Format(
        name="p81",
        kind=TAPE,
        suffixes=(".p81",),
        matcher=zx8x.is_named_image,
        read=lambda data, _: zx8x_programs.read_p81(data),
        write=lambda tape, _: zx8x_programs.write_p81(tape),
        can_hold=lambda model: model.dialect == "zx81",
        zip_order=4,
    ),
    Format(
        name="trd",
        kind=DISK,
        suffixes=(".trd",),
        matcher=deferred.is_trd,
        read=deferred.read_trd,
        write=deferred.write_trd,
        zip_order=1,
    ),
    Format(
        name="scr",
        kind=SCREEN,
        suffixes=(".scr",),
        matcher=screen.is_scr,
        usual_size_bytes=SCREEN_BYTES,
        read=lambda data, _: screen.read_scr(data),
        write=lambda dump, _: dump.data,
        can_hold=lambda model: ".scr" in model.family.snapshot_suffixes,
    ),
    Format(
        name="listing",
        kind=LISTING,
        suffixes=(".bas", ".b80", ".b81"),
        rare_suffixes=(".b82", ".txt"),
        matcher=is_listing,
        read=Listing,
    ),
)
KINDS: tuple[AnyKind, ...] = tuple(dict.fromkeys(each.kind for each in FORMATS))

# How content of one kind is written in the formats of another.
CONVERSIONS: dict[tuple[AnyKind, AnyKind], Callable[[Any], Content]] = {
    (SNAPSHOT, SCREEN): screen.screen_of,
    (SCREEN, TAPE): screen.tape_of,
    (DISK, TAPE): deferred.tape_of_disk,
}


def kind_of(content: Content) -> AnyKind:
    return next(kind for kind in KINDS if isinstance(content, kind.record))


def formats_for(kind: AnyKind) -> list[AnyFormat]:
    """Those that this kind of content can be written in, its own first."""
    targets = [kind, *(target for source, target in CONVERSIONS if source == kind)]
    return [each for target in targets for each in FORMATS if each.kind == target and each.write]


def suffixes_of(formats: Iterable[AnyFormat]) -> tuple[str, ...]:
    return tuple(suffix for each in formats for suffix in each.suffixes)
