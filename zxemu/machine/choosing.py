"""Chooses the model that a file is meant for, and says why."""

from zxemu.formats.content import SCREEN_BYTES, Listing, ScreenDump
from zxemu.formats.reading import Opened
from zxemu.formats.snapshot import Cartridge, Snapshot
from zxemu.formats.tape import Tape, Zx8xBlock, programs, rom_blocks
from zxemu.media import catalogue_model
from zxemu.models import MODELS

Choice = tuple[str, str]  # a model's name, and the reason for it

_DEFAULT = ("48k", "nothing in the file asks for another model")
_DIALECT_REASONS = {
    "128k": "uses 128K keywords",
    "ts2068": "uses Timex keywords",
    "zx80": "is ZX80 BASIC",
    "zx81": "is ZX81 BASIC",
}


def choose_model(opened: Opened) -> Choice:
    match content := opened.content:
        case Snapshot():
            return content.model, "the snapshot was saved on one"
        case Cartridge():
            return "ts2068", "the file is a Timex cartridge"
        case ScreenDump() if len(content.data) > SCREEN_BYTES:
            return "tc2048", "the screen is in a Timex mode"
        case Listing():
            from zxemu.basic import listing_dialect

            return _by_dialect(listing_dialect(content.data, content.name), "listing") or _DEFAULT
        case Tape():
            return _for_tape(content, opened.sha256) or _DEFAULT
    return _DEFAULT


def _for_tape(tape: Tape, sha256: str) -> Choice | None:
    first = next(rom_blocks(tape), None)
    if isinstance(first, Zx8xBlock):
        return first.model, f"the file holds a {MODELS[first.model].title} program"
    if model := catalogue_model(sha256):
        return model, "the catalogue lists this file for it"
    if tape.model:
        return tape.model, "the tape's hardware information names it"
    from zxemu.basic import detect_dialect

    choices = (_by_dialect(detect_dialect(found.program), "program") for found in programs(tape))
    return next(filter(None, choices), None)


def _by_dialect(dialect: str, what: str) -> Choice | None:
    reason = _DIALECT_REASONS.get(dialect)
    return (dialect, f"the {what} {reason}") if reason else None
