"""Putting a board together from its family's record and the table of devices."""

from collections.abc import Callable

from zxemu.board.board import AnyDevice, Board
from zxemu.board.devices import (
    ay,
    beta,
    cpu,
    deck,
    disk_controller,
    joysticks,
    keyboard,
    mouse,
    paging,
    printers,
    speaker,
    television,
    translator,
    ula,
    ulaplus,
    zx8x_graphics,
)
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.board.families.zx8x import Zx8xBoard
from zxemu.board.options import Options
from zxemu.errors import UsageError
from zxemu.models import MODELS, NEXT, SPECTRUM, ZX8X, Family, Model

# In the order in which they are served and loaded. Where two answer a read, the later is heard.
DEVICES: tuple[type[AnyDevice], ...] = (
    cpu.Processor,
    keyboard.Keyboard,
    deck.Deck,
    speaker.Speaker,
    ula.Ula,
    television.SyncCircuits,
    television.Television,
    printers.Paper,
    printers.ZxPrinter,
    printers.LinePrinter,
    joysticks.Joysticks,
    mouse.KempstonMouse,
    disk_controller.DiskController,
    ay.Ay,
    ay.ZonX,
    beta.Beta128,
    zx8x_graphics.LowRam,
    zx8x_graphics.Chr128,
    zx8x_graphics.QsCharacters,
    zx8x_graphics.Chroma,
    paging.SinclairPaging,
    paging.AmstradPaging,
    paging.TimexPaging,
    ulaplus.UlaPlus,
    translator.Translator,
)


def _board_type(family: Family) -> Callable[[Model, bytes, Options], Board]:
    if family != NEXT:
        return {SPECTRUM: SpectrumBoard, ZX8X: Zx8xBoard}[family]
    from zxemu.board.families.next import NextBoard

    return NextBoard


def devices_for(family: Family) -> tuple[type[AnyDevice], ...]:
    """The Next's own are many, so only a Next imports them."""
    if family != NEXT:
        return DEVICES
    from zxemu.board.devices.next.parts import PARTS

    return DEVICES + PARTS


def assemble(model: Model, rom: bytes, options: Options) -> Board:
    """At power-on."""
    board = _board_type(model.family)(model, rom, options)
    addons = [_addon(model, options, name) for name in options.addons]
    fitted = (
        kind
        for kind in devices_for(model.family)
        if kind.is_built_into(model, options) or kind in addons
    )
    board.connect(kind(board) for kind in fitted)
    board.reset()
    board.forget_frames()
    return board


def addons_for(model: Model) -> dict[str, type[AnyDevice]]:
    return {kind.name: kind for kind in DEVICES if kind.is_addon_for(model)}


def plugged_addons(board: Board) -> tuple[str, ...]:
    return tuple(sorted(addons_for(board.model).keys() & board.devices.keys()))


def set_plugged(board: Board, kind: type[AnyDevice], is_plugged: bool) -> None:
    devices = [device for device in board.devices.values() if device.name != kind.name]
    if is_plugged:
        devices.append(board.find(kind) or kind(board))
    places = {each: place for place, each in enumerate(devices_for(board.model.family))}
    board.connect(sorted(devices, key=lambda device: places.get(type(device), len(places))))


def _addon(model: Model, options: Options, name: str) -> type[AnyDevice]:
    """One that is built in may be asked for too, so that a list can serve several models."""
    offered = addons_for(model)
    is_known = any(name in addons_for(each) for each in MODELS.values())
    for kind in devices_for(model.family) if is_known else ():
        if kind.name == name and (name in offered or kind.is_built_into(model, options)):
            return kind
    choices = f"Choose from: {', '.join(sorted(offered))}." if offered else "It takes none."
    raise UsageError(f"The {model.title} has no add-on called {name!r}. {choices}")
