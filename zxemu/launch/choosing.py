"""Chooses the model that a file is meant for, and says why."""

import re
from pathlib import PurePath

from zxemu.formats.content import SCREEN_BYTES, Listing, NextProgram, ScreenDump
from zxemu.formats.disk.contents import Disk, System
from zxemu.formats.reading import Opened
from zxemu.formats.replay.contents import Replay
from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.tape.contents import Tape, Zx8xBlock, programs, rom_blocks
from zxemu.media import catalogue_model
from zxemu.models import BETA, MODELS

Choice = tuple[str, str]  # a model's name, and the reason for it

_DEFAULT = ("48k", "nothing in the file asks for another model")
_DISK_MODELS = {
    System.PLUS_3: ("plus3", "the file is a +3 disk"),
    System.BETA: ("pentagon", "the file is a TR-DOS disk"),
}
_KEYWORD_REASONS = {"128k": "128K", "ts2068": "Timex"}

# OUT or POKE with a number in digits or in VAL "", then LD A,mode and OUT (FF),A.
_BASIC_PAGES_RAM = re.compile(rb'\xdf(\xb0")?32765[\x0e"]|\xf4(\xb0")?23388[\x0e"]')
_BASIC_SETS_VIDEO_MODE = re.compile(rb'\xdf(\xb0")?255[\x0e"]')
_CODE_SETS_VIDEO_MODE = re.compile(rb"\x3e[\x02\x06\x3e]\xd3\xff")
_NAMES_128K = re.compile(r"(?<!\d)128(k|\b)", re.IGNORECASE)


def choose_model(opened: Opened) -> Choice:
    match content := opened.content:
        case Snapshot() if opened.format == "snx":
            return "next", "a .snx snapshot is for one"
        case Snapshot():
            return content.model, "the snapshot was saved on one"
        case Replay():
            return content.model, "the recording was made on one"
        case Disk():
            return _DISK_MODELS[content.system]
        case NextProgram():
            return "next", "a .nex program is for one"
        case Cartridge():
            return "ts2068", "the file is a Timex cartridge"
        case ScreenDump() if len(content.data) > SCREEN_BYTES and not content.colours:
            return "tc2048", "the screen is in a Timex mode"
        case Listing():
            from zxemu.basic import listing_model

            model = listing_model(content.data, content.name)
            return _DEFAULT if model == "48k" else (model, "the listing is written for it")
        case Tape():
            return _stated(content, opened.sha256) or _deduced(content, opened.name) or _DEFAULT
    return _DEFAULT


def needed_addons(opened: Opened, model: str) -> tuple[str, ...]:
    """Those without which this model could not take the file at all."""
    is_trdos = isinstance(opened.content, Disk) and opened.content.system == System.BETA
    return (BETA,) if is_trdos and MODELS[model].takes_beta else ()


def is_model_stated(opened: Opened) -> bool:
    """Rather than guessed, in which case a trial may overrule it."""
    return not isinstance(opened.content, Tape) or bool(_stated(opened.content, opened.sha256))


def _stated(tape: Tape, sha256: str) -> Choice | None:
    first = next(rom_blocks(tape), None)
    if isinstance(first, Zx8xBlock):
        return first.model, f"the file holds a {MODELS[first.model].title} program"
    if model := catalogue_model(sha256):
        return model, "the catalogue lists this file for it"
    return (tape.model, "the tape's hardware information names it") if tape.model else None


def _deduced(tape: Tape, name: str) -> Choice | None:
    from zxemu.basic import detect_dialect

    basic = [found.program for found in programs(tape) if not found.model]
    for dialect in map(detect_dialect, basic):
        if dialect in _KEYWORD_REASONS:
            return dialect, f"the program uses {_KEYWORD_REASONS[dialect]} keywords"
    if any(map(_BASIC_PAGES_RAM.search, basic)):
        return "128k", "the program pages 128K memory"
    if _NAMES_128K.search(stem := PurePath(name).stem) and "48" not in stem:
        return "128k", "the file's name says 128K"
    code = (block.data for block in rom_blocks(tape))
    # Without Timex keywords, a program expects the Spectrum's ROM, which the TC2048 has.
    if any(map(_BASIC_SETS_VIDEO_MODE.search, basic)) or any(
        map(_CODE_SETS_VIDEO_MODE.search, code)
    ):
        return "tc2048", "the program sets a Timex screen mode"
    return None
