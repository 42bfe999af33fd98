"""A machine as a `Snapshot`, and back."""

from dataclasses import replace
from typing import TYPE_CHECKING

from zxemu.board.registers import capture_registers, restore_registers
from zxemu.errors import FormatError
from zxemu.formats.faults import concerning, warn
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.snapshot.memory import is_sounding
from zxemu.machine import extras
from zxemu.machine.joystick import kinds_for
from zxemu.models import MODELS, Model, Paging

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine


def capture(zx: "Machine") -> Snapshot:
    snapshot = Snapshot(zx.model, capture_registers(zx._hardware.z))
    zx._hardware.capture(snapshot)
    snapshot.joystick, snapshot.printer = zx.joystick_kind, bool(zx._hardware.z.printer.port_mask)
    snapshot.extras = extras.capture(zx)
    return snapshot


def restore(zx: "Machine", snapshot: Snapshot, name: str) -> None:
    """The state is built in another machine first, so that a bad file changes nothing."""
    if zx.model == "16k" and _is_16k_saved_as_48k(snapshot):
        snapshot = replace(snapshot, model="16k", banks={5: snapshot.banks[5]}, extras={})
    saved_on = MODELS[snapshot.model]
    if not _can_run(zx._spec, saved_on):
        raise FormatError(
            f"{name}: was saved on a {saved_on.title}, and a {zx._spec.title} cannot run it. "
            f"Use the model {saved_on.name}."
        )
    if saved_on.paging == Paging.SINCLAIR_128:  # an Amstrad has 48 BASIC as ROM 3, not ROM 1
        snapshot = replace(snapshot, port_1ffd=snapshot.port_7ffd >> 2 & 4)
    built = zx._at_power_on()
    built._hardware.restore(snapshot)
    restore_registers(built._hardware.z, snapshot.registers)
    if snapshot.extras and saved_on.name == zx.model:
        extras.restore(built, snapshot.extras, name)
    else:  # the tape and the paper are not the snapshot's to replace
        built.tape._insert(zx.tape._tape, zx.tape.file)
        built.tape._wind_to(zx.tape._position)
        built._paper += zx.printer._rows()
        _plug_in_devices(built, snapshot)
    if saved_on.ay and not zx._spec.ay and is_sounding(snapshot.ay_registers):
        with concerning(name):
            warn(f"was saved with the sound chip playing, and a {zx._spec.title} has none.")
    zx._become(built)


def _plug_in_devices(zx: "Machine", snapshot: Snapshot) -> None:
    if snapshot.joystick and snapshot.joystick in kinds_for(zx._spec):
        zx.joystick_kind = snapshot.joystick
    hardware = zx._hardware
    if snapshot.printer is not None:
        hardware.plug_printer(snapshot.printer and hardware.options.printer)
    elif hardware.options.printer:
        # Most machines had no printer, so ours keeps to its own port and leaves the rest floating.
        hardware.z.printer.port_mask = 0xFF


def _is_16k_saved_as_48k(snapshot: Snapshot) -> bool:
    """A .sna cannot name the 16K. Its missing RAM reads as FF."""
    upper_ram = snapshot.banks.get(2, b"") + snapshot.banks.get(0, b"")
    return snapshot.model == "48k" and not upper_ram.strip(b"\xff")


def _can_run(model: Model, saved_on: Model) -> bool:
    if "zx8x" in (model.family.name, saved_on.family.name):
        return model.name == saved_on.name
    pages_alike = saved_on.paging in (Paging.NONE, model.paging) or (
        (saved_on.paging, model.paging) == (Paging.SINCLAIR_128, Paging.AMSTRAD)
    )
    return pages_alike and model.ram_k >= saved_on.ram_k
