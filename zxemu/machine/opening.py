"""Putting a file into a machine, and a machine into a file."""

from pathlib import Path
from typing import Any

from zxemu.arguments import file_name
from zxemu.board.spectrum import SpectrumHardware
from zxemu.errors import FormatError, UsageError
from zxemu.files import FilePath, write_file
from zxemu.formats.content import SCREEN_BYTES, Listing, ScreenDump
from zxemu.formats.reading import Opened, read
from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.tape.contents import Tape
from zxemu.formats.writing import TAPE_SUFFIXES, encode
from zxemu.launch import autoload, snapshots
from zxemu.launch.choosing import choose_model
from zxemu.machine.machine import Machine
from zxemu.media import find_program
from zxemu.models import Paging, find_model

_SCREEN, _SECOND_SCREEN, _BITMAP_BYTES = 0x4000, 0x6000, 0x1800
_BLACK_ON_WHITE = b"\x38"
_HI_COLOUR_MODE = 2


def open(
    file: FilePath,
    model: str | None = None,
    *,
    fast_load: bool = True,
    autorun: bool = True,
    **options: Any,
) -> Machine:
    """A machine with a tape, snapshot, cartridge, listing or catalogue program loaded.

    With no `model`, the file chooses one. `options` are those of `Machine`.
    """
    model = None if model is None else find_model(model).name
    path = find_program(file_name(file))
    opened = read(path, model)
    chosen, reason = (model, "it was asked for") if model else choose_model(opened)
    zx = Machine(chosen, fast_load=fast_load, **options)
    zx.model_reason = reason
    _load(zx, opened, path, autorun)
    if isinstance(opened.content, Snapshot):  # what is asked for outranks what the file names
        if options.get("joystick") is not None:
            zx.joystick_kind = options["joystick"]
        if options.get("printer") not in (None, bool(zx._hardware.z.printer.port_mask)):
            zx._hardware.plug_printer(zx._hardware.options.printer)
    return zx


def load(zx: Machine, file: FilePath, autorun: bool) -> None:
    path = find_program(file_name(file))
    _load(zx, read(path, zx.model), path, autorun)


def _load(zx: Machine, opened: Opened, path: Path, autorun: bool) -> None:
    """Whatever can fail does so before the machine is changed."""
    match content := opened.content:
        case Snapshot():
            snapshots.restore(zx, content, opened.name)
        case Tape():
            tape = content if autorun else autoload.without_autostart(content)
            _load_tape(zx, tape, opened.name, path, autorun)
        case Listing():
            from zxemu.launch.building import listing_to_tape

            ram_k = zx._hardware.z.ram_k
            tape = listing_to_tape(content, zx._spec, autorun=autorun, ram_k=ram_k)
            _load_tape(zx, tape, opened.name, path, autorun)
        case Cartridge():
            _timex_hardware(zx, f"{opened.name}: is a Timex cartridge").insert_cartridge(content)
            zx.reset()
        case ScreenDump():
            _show_screen(zx, content.data, opened.name)
    zx.load_notes = opened.notes


def _load_tape(zx: Machine, tape: Tape, name: str, path: Path, autorun: bool) -> None:
    autoload.check_tape_suits(zx, tape, name)
    zx.tape.eject()
    autoload.boot(zx)
    zx.tape._insert(tape, path)
    autoload.enter_load(zx, tape, autorun)


def _timex_hardware(zx: Machine, problem: str) -> SpectrumHardware:
    if not isinstance(zx._hardware, SpectrumHardware) or zx._spec.paging != Paging.TIMEX:
        raise FormatError(f"{problem}, which a {zx._spec.title} cannot take. Use a Timex model.")
    return zx._hardware


def _show_screen(zx: Machine, data: bytes, name: str) -> None:
    """For a Timex screen the CPU is halted, since the ROM keeps its own data there."""
    hardware = zx._hardware
    if not isinstance(hardware, SpectrumHardware):
        raise FormatError(f"{name}: is a Spectrum screen, which a {zx._spec.title} cannot show.")
    if len(data) <= SCREEN_BYTES:
        autoload.boot(zx)
        hardware.write_bytes(_SCREEN, data.ljust(SCREEN_BYTES, _BLACK_ON_WHITE))
    else:
        _timex_hardware(zx, f"{name}: is a Timex screen")
        autoload.boot(zx)
        zx.cpu.iff1, zx.cpu.halted = False, True
        hardware.write_bytes(_SCREEN, data[:_BITMAP_BYTES])
        hardware.write_bytes(_SECOND_SCREEN, data[_BITMAP_BYTES : 2 * _BITMAP_BYTES])
        hardware.set_video_mode(data[-1] if len(data) % 2 else _HI_COLOUR_MODE)
    hardware.forget_frames()


def save(zx: Machine, file: FilePath, z80_version: int) -> None:
    is_tape = Path(file_name(file)).suffix.lower() in TAPE_SUFFIXES
    content = _program_as_tape(zx, Path(file).stem) if is_tape else snapshots.capture(zx)
    write_file(file, encode(content, file, z80_version=z80_version))


def _program_as_tape(zx: Machine, name: str) -> Tape:
    from zxemu.basic import ParsedListing
    from zxemu.firmware.basic import stored_program
    from zxemu.launch.building import program_blocks

    stored = stored_program(zx)
    if stored is None:
        raise UsageError("The machine holds no BASIC program. Save a snapshot instead.")
    # A ZX80's or ZX81's live system variables would load back into INPUT, or with no picture.
    listing = ParsedListing(program=stored[0], variables=stored[1])
    return Tape(program_blocks(listing, name, zx._spec, zx._hardware.z.ram_k))
