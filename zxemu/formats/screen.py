"""The .scr format, which is the screen's memory as it stands; and screens in other files."""

from zxemu.formats.content import SCREEN_BYTES, SCREEN_SIZES, ScreenDump
from zxemu.formats.faults import fault
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.tape.contents import Kind, Tape, spectrum_file
from zxemu.models import MODELS

_SCREEN_ADDRESS = 0x4000
_BITMAP_BYTES = 6144
_SECOND_SCREEN = 0x2000


def is_scr(data: bytes) -> bool:
    return len(data) in SCREEN_SIZES


def read_scr(data: bytes) -> ScreenDump:
    data = data[128:][:SCREEN_BYTES] if data.startswith(b"PLUS3DOS") else data
    if len(data) not in SCREEN_SIZES:
        raise fault(f"is not a screen: it has {len(data)} bytes, not {SCREEN_BYTES}.")
    black_on_white = b"\x38"
    return ScreenDump(data.ljust(SCREEN_BYTES, black_on_white))


def screen_of(snapshot: Snapshot) -> ScreenDump:
    """The one on show."""
    model = MODELS[snapshot.model]
    if ".scr" not in model.family.snapshot_suffixes:
        raise fault(f".scr cannot hold a {model.title} screen. Save a .png instead.")
    port_ff, shows_bank_7, colours = snapshot.port_ff, bool(snapshot.port_7ffd & 8), b""
    if ulaplus := snapshot.ulaplus:
        port_ff, shows_bank_7 = ulaplus.port_ff, ulaplus.shows_bank_7
        colours = ulaplus.colours if ulaplus.mode & 1 else b""
    memory = snapshot.banks[7 if shows_bank_7 and 7 in snapshot.banks else 5]
    second = memory[_SECOND_SCREEN:]
    if port_ff & 6:
        mode = bytes([port_ff & 0x3F] if port_ff & 4 else [])
        return ScreenDump(memory[:_BITMAP_BYTES] + second[:_BITMAP_BYTES] + mode + colours)
    return ScreenDump((second if port_ff & 1 else memory)[:SCREEN_BYTES] + colours)


def tape_of(screen: ScreenDump) -> Tape:
    """As SAVE "screen" SCREEN$ makes it."""
    if len(screen.data) != SCREEN_BYTES:
        raise fault("this screen cannot be written under this name. End it with: .scr")
    return Tape(spectrum_file(Kind.CODE, "screen", screen.data, _SCREEN_ADDRESS))
