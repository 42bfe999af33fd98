"""A board as a `Snapshot`, and back. docs/state-file.md describes the sections."""

from zxemu.board.assembly import addons_for, plugged_addons, set_plugged
from zxemu.board.board import Board
from zxemu.board.devices.printers import ZxPrinter
from zxemu.board.sections import Section
from zxemu.errors import FormatError
from zxemu.formats.faults import fault, warn
from zxemu.formats.snapshot.contents import Snapshot


def capture(board: Board) -> Snapshot:
    snapshot = Snapshot(board.model.name, printer=False, addons=plugged_addons(board))
    board.capture(snapshot)
    for name, device in board.devices.items():
        device.capture(snapshot)
        if section := device.save():
            snapshot.sections[name] = {"version": device.version} | section
    return snapshot


def restore(board: Board, snapshot: Snapshot, is_exact: bool) -> None:
    """Into a board at power-on. The sections are used only if `is_exact`."""
    offered = addons_for(board.model)
    for name in snapshot.addons:
        if name in offered:
            set_plugged(board, offered[name], True)
        elif name not in board.devices and name not in snapshot.sections and is_exact:
            raise _unknown(name)
    if snapshot.printer is not None:
        has_printer = snapshot.printer and (is_exact or board.find(ZxPrinter) is not None)
        set_plugged(board, ZxPrinter, has_printer)
    board.restore(snapshot)
    for device in board.devices.values():
        device.restore(snapshot)
    board.forget_frames()
    if is_exact:
        _load_sections(board, snapshot.sections)
    board.rewire()


def _load_sections(board: Board, sections: dict[str, Section]) -> None:
    usable = {}
    for name, section in sections.items():
        if name in board.devices and section["version"] <= board.devices[name].version:
            usable[name] = section
        elif section.get("optional") is True:
            warn(f"its section {name!r} is from a later zxemu, and was skipped.")
        else:
            raise _unknown(name)
    for name, device in board.devices.items():
        try:
            if name in usable:
                device.load(usable[name])
            elif device.is_always_saved:
                raise ValueError("it is missing")
        except (KeyError, TypeError, ValueError, FormatError) as error:
            raise fault(f"the saved state is damaged (section {name}: {error}).") from error


def _unknown(name: str) -> Exception:
    return fault(
        f"needs the device {name!r}, in a form that this zxemu does not know for this model. "
        "Upgrade zxemu to open it."
    )
